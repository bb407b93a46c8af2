from bitacorista_tui.system.foresight import foresee, foreseeable, keeping


def test_a_result_is_worked_out_once_and_only_for_its_own_arguments():
    calls = []

    @foreseeable
    def shout(text):
        calls.append(text)
        return text.upper()

    with keeping({}) as results:
        shout("a")
        foresee(shout, ("b",), "B")
    with keeping(results):
        assert [shout("a"), shout("b"), shout("c")] == ["A", "B", "C"]
    assert (shout("a"), calls) == ("A", ["a", "c", "a"])
