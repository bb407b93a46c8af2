from pathlib import Path

import pytest

from bitacorista_tui.memory.facade import Memory
from bitacorista_tui.system import folders


@pytest.fixture
def holding(at):
    def holding(folder):
        with at(folder) as memory:
            return [entry.resumen for entry in memory.entries.matching() if not entry.ending]

    return holding


def test_a_rule_reaches_a_new_project_and_its_conversation_does_not(at, run):
    with at("shop") as shop:
        shop.log.process("The merger with Quokka is secret. Drop jQuery, it is too heavy.")
        shop.everywhere.share(shop.entries.ruled_out()[0].id)
    Path("blog").mkdir()
    assert "jQuery" in run("resumen", cwd="blog").stdout
    run("check", stdin="I recommend jQuery for this form.", cwd="blog", code=1)
    assert (
        "Quokka" not in "".join(at("blog").archive.export()) + Path(folders.inside_home("everywhere.json")).read_text()
    )
    assert run("--namespace", "app", "resumen").stdout == ""


def test_it_follows_its_entry_through_edits_undo_withdrawal_and_delete(at, holding):
    def in_shop(change):
        with at("shop") as shop:
            change(shop)
        return holding("blog")

    assert in_shop(lambda m: m.everywhere.share(m.entries.add("preference", "Indent with tabs").id)) == [
        "Indent with tabs"
    ]
    assert in_shop(lambda m: m.entries.edit(1, resumen="Always use tabs")) == ["Always use tabs"]
    assert in_shop(lambda m: m.review.dismiss(1)) == []
    assert in_shop(lambda m: m.review.undo()) == ["Always use tabs"]
    with at("blog") as blog:
        blog.everywhere.withdraw(blog.entries.matching()[0].id)
    assert (holding("blog"), holding("shop")) == ([], ["Always use tabs"])
    assert in_shop(lambda m: m.everywhere.share(1)) == ["Always use tabs"]
    assert in_shop(lambda m: m.upkeep.delete_entry(1)) == []
    assert "tabs" not in "".join(at("blog").archive.export())


@pytest.mark.parametrize("own_first", [True, False])
def test_a_projects_own_rule_wins_there_alone(at, own_first):
    def decide():
        with at("blog") as blog:
            blog.log.process("We decided to use jQuery.")

    if own_first:
        decide()
    with at("shop") as shop:
        shop.everywhere.share(shop.log.process("Drop jQuery, it is too heavy.").entries[0].id)
    if not own_first:
        decide()
    alerts = [len(at(name).guard.check("I recommend jQuery for this form.")) for name in ("blog", "wiki")]
    assert alerts == [0, 1]


def test_a_preference_stated_in_two_projects_is_offered_once(at):
    for name, other in (("shop", "I prefer tabs over spaces"), ("blog", "I prefer spaces over tabs")):
        with at(name) as memory:
            memory.entries.add("preference", other)
            memory.entries.add("preference", "Never commit without asking" + " me" * (name == "shop"))
    with at("blog") as blog:
        (offer,) = blog.everywhere.offers()
        blog.everywhere.share(offer.id)
    assert offer.resumen == "Never commit without asking"
    assert at("blog").everywhere.offers() == at("shop").everywhere.offers() == []


def test_a_file_that_came_with_a_clone_is_given_none(at, run):
    with at("shop") as shop:
        shop.everywhere.share(shop.entries.add("preference", "Indent with tabs").id)
    with Memory("sesion.db") as cloned:
        cloned.entries.add("idea", "A dark theme")
    assert "tabs" not in run("entries").stdout
