from pathlib import Path


def stored(memory):
    return b"".join(path.read_bytes() for path in Path(memory.path).parent.glob("memory.db*")).lower()


def test_a_merged_entry_keeps_the_persons_wording_and_loses_the_deleted_name(memory):
    memory.log.process("We decided not to use Quokka, too slow.")
    memory.log.process("We decided not to use Wallaby, too big.")
    merged = memory.review.merge(["E001", "E002"], "No marsupials")
    memory.upkeep.delete_exchange(1)
    left = memory.entries.get(merged.id)
    assert (left.resumen, left.subject, left.ruled_out) == ("No marsupials", "Wallaby", True)
    assert b"quokka" not in stored(memory)


def test_a_bare_answer_goes_with_the_question_that_gave_it_meaning(memory):
    memory.log.process("which?", "Should I use Numbat for the queue?")
    assert memory.log.process("yes").entries[0].subject == "Numbat"
    memory.upkeep.delete_exchange(1)
    assert b"numbat" not in stored(memory)


def test_a_backup_beside_the_memory_is_named(memory):
    memory.log.process("We decided to use Vue.")
    backup = memory.upkeep.backup()
    assert [backup in line for line in memory.upkeep.delete_exchange(1).copies] == [True]
