from bitacorista_tui.language.document import Document, Form

REPLY = "## Plan\n1. Pin v3.12, e.g. in CI. Then test.\n- **B)** Deploy\n```py\nx = 1\n```\n> old words\n| a | b |"


def test_blocks_have_their_form_and_label():
    document = Document(REPLY)
    assert [(block.form, block.label, document.of(block).strip()) for block in document.blocks] == [
        (Form.HEADING, "", "Plan"),
        (Form.ITEM, "1", "Pin v3.12, e.g. in CI. Then test."),
        (Form.ITEM, "b", "Deploy"),
        (Form.CODE, "py", "x = 1"),
        (Form.QUOTE, "", "old words"),
        (Form.TABLE, "", "| a | b |"),
    ]


def test_sentences_are_the_writers_prose():
    document = Document(REPLY)
    assert list(map(document.of, document.sentences))[:4] == ["Plan", "Pin v3.12, e.g. in CI.", "Then test.", "Deploy"]


def test_answers_that_share_a_line_are_told_apart():
    document = Document("1. tabs 2. skip it", typed=True)
    assert [(one.label, document.of(one)) for one in document.sentences] == [("1", "tabs"), ("2", "skip it")]


def test_a_run_on_sentence_is_cut_at_a_pause_and_loses_no_word():
    text = "keep the list short (three, four or five), " * 12 + "thanks"
    document = Document(text, typed=True)
    pieces = list(map(document.of, document.sentences))
    assert " ".join(pieces) == text
    assert all(piece.count("(") == piece.count(")") and len(piece) <= 220 for piece in pieces)
