from hypothesis import given
from hypothesis import strategies as st

from rlvr_envs.auditing import lookalikes, surface

TEXTS = st.text("AB ab12-.,:()\n#_", max_size=80) | st.text(max_size=30)


@given(TEXTS, TEXTS)
def test_any_text_can_be_read(question, answer):
    [statements, _] = lookalikes.statements_of([question, "Another one."])
    for reading in lookalikes.READINGS:
        if form := lookalikes.form_of(statements, reading):
            assert lookalikes.translated(answer, reading, form, form) == answer
    assert lookalikes.grid_form(question, answer) == lookalikes.grid_form(question, answer)
    assert all(word in question for word in surface.words_of(question))


def test_a_latin_square_is_alike_under_other_digits_but_a_grid_of_sums_is_not():
    square, other = ("1 _ 3\n_ 3 1\n3 1 _", "1 2 3\n2 3 1\n3 1 2"), ("2 _ 3\n_ 3 2\n3 2 _", "2 1 3\n1 3 2\n3 2 1")
    assert lookalikes.grid_form(*square) == lookalikes.grid_form(*other)
    assert lookalikes.grid_form(square[0], "12") != lookalikes.grid_form(other[0], "12")
