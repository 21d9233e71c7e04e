"""An answer's entry in the guidelines follows the answer."""

import pytest

from annotator.actions import questions
from annotator.actions.guidelines import write_guidelines
from annotator.models import Question
from annotator.queries.guidelines import current_guidelines
from tests.pages import form_on
from tests.support import add_batches, give, opened

HEADING = "## Answers to questions\n\n"
PAGE, API = "/p/trial/questions/", "/api/v1/projects/trial/"


@pytest.fixture
def ask(project, first):
    [sheet] = opened(give(add_batches(project, ["cold and IL-2*"]), first)[0])
    return lambda text="Why?", start=0, end=4: questions.ask(
        project, first, worksheet=sheet.id, start=start, end=end, text=text
    )


@pytest.fixture
def answer(project, lead, api_as):
    def send(question, text, **more):
        sent = api_as(lead).post(f"{API}questions/{question.id}/answer/", {"answer": text, **more})
        assert sent.status_code == 200
        return current_guidelines(project).text.strip()

    return send


def test_a_changed_answer_replaces_its_entry(ask, answer):
    question = ask(start=9, end=14)
    answer(question, "A drug.\n\n- always\n- everywhere", add_to_guidelines=True)
    assert answer(question, "A gene.") == HEADING + r"- **“IL\-2\*”** A gene."


@pytest.mark.parametrize(
    "edited",
    [
        "# Rules\n\n- **“cold”** {}\n- Written by a lead.\n\n## More\n\nText.",
        '1. **"cold"**: {}\n2. Written by a lead.',
        "- Illnesses\n  * **“cold”** {}\n  * Written by a lead.",
        "- **“cold”** {} See also section 3.",
        "- **“cold”** {}\n  - An example, by a lead.",
        "- **“cold”** A remark by a lead.\n- **“cold”** {}",
    ],
)
def test_an_entry_is_replaced_after_a_lead_has_edited_the_text_around_it(project, lead, ask, answer, edited):
    question = ask()
    answer(question, "A disease.", add_to_guidelines=True)
    write_guidelines(project, lead, text=edited.format("A disease."))
    assert answer(question, "Only the illness.") == edited.format("Only the illness.")
    left = answer(question, "Only the illness.", remove_from_guidelines=True)
    assert "Only the illness" not in left
    assert ("a lead" in left, "section 3" in left) == ("a lead" in edited, "section 3" in edited)


def test_saving_an_answer_unchanged_leaves_a_lead_s_remarks(project, lead, ask, answer):
    question = ask()
    edited = answer(question, "Yes.", add_to_guidelines=True) + " See section 3."
    write_guidelines(project, lead, text=edited)
    assert answer(question, "Yes.", add_to_guidelines=True) == edited


def test_a_reworded_entry_is_shown_to_the_lead_and_replaced_whole(project, lead, ask, answer, pages_as):
    question = ask()
    answer(question, "Yes", add_to_guidelines=True)
    write_guidelines(project, lead, text="- **“cold”** Yes, but only in titles")
    assert "other words for it: “Yes, but only in titles”" in pages_as(lead).get(PAGE + "?answered").text
    assert answer(question, "No") == "- **“cold”** No"


def test_an_entry_that_a_lead_deleted_does_not_come_back_unasked(project, lead, ask, answer):
    question = ask()
    answer(question, "Yes.", add_to_guidelines=True)
    write_guidelines(project, lead, text="Nothing on colds.")
    assert answer(question, "No.") == "Nothing on colds."
    assert not Question.objects.get().in_guidelines


def test_another_question_about_the_same_phrase_keeps_its_entry(ask, answer):
    one, other, third = ask("One?"), ask("Other?"), ask("Third?")
    answer(one, "Yes.", add_to_guidelines=True)
    answer(other, "Yes. But not the weather.", add_to_guidelines=True)
    answer(third, "Yes.", add_to_guidelines=True)
    both = HEADING + "- **“cold”** Yes.\n- **“cold”** Yes. But not the weather."
    assert answer(one, "No.") == both + "\n- **“cold”** No."
    assert answer(third, "No.") == HEADING + "- **“cold”** Yes. But not the weather.\n- **“cold”** No."


@pytest.mark.parametrize("written", [["The first answer."], ["Second. With more."], ["The first answer.", "Second."]])
def test_entries_that_an_earlier_release_left_behind_are_replaced(project, lead, ask, answer, written):
    question, text = ask(), "Intro.\n\n" + HEADING
    for old in written:
        text += f"- **“cold”** {old}\n"
        write_guidelines(project, lead, text=text)
    Question.objects.update(answer="Second.", answered_by=lead, in_guidelines=True)
    assert answer(question, "Third.") == f"Intro.\n\n{HEADING}- **“cold”** Third."


def test_a_new_entry_joins_the_others_above_a_section_that_a_lead_added(project, lead, ask, answer):
    text = answer(ask(), "Yes.", add_to_guidelines=True)
    write_guidelines(project, lead, text=text + "\n\n## Appendix\n\nMore.")
    assert answer(ask(start=5, end=8), "No.", add_to_guidelines=True) == (
        f"{text}\n- **“and”** No.\n\n## Appendix\n\nMore."
    )


def test_a_withdrawn_answer_leaves_the_guidelines_and_its_question_waits_again(project, lead, ask, answer, pages_as):
    write_guidelines(project, lead, text="Intro.")
    question, client = ask(), pages_as(lead)
    answer(question, "Yes.", add_to_guidelines=True)
    shown = form_on(client.get(PAGE + "?answered"), "answer")
    client.post(f"{PAGE}{question.id}/answer/", shown | {"form": "withdraw"})
    assert current_guidelines(project).text == "Intro."
    assert "Waiting (1)" in client.get(PAGE).text


def test_a_script_withdraws_an_answer(project, lead, ask, answer, api_as):
    question = ask()
    answer(question, "Yes.", add_to_guidelines=True)
    reply = api_as(lead).delete(f"{API}questions/{question.id}/answer/").json()
    assert (reply["answer"], reply["in_guidelines"], current_guidelines(project).text) == ("", False, "")


def test_the_second_lead_to_answer_is_told_and_keeps_their_words(ask, answer, admin, pages_as):
    question, client = ask(), pages_as(admin)
    address, shown = f"{PAGE}{question.id}/answer/", form_on(client.get(PAGE), "answer")
    answer(question, "Yes.")
    told = client.post(address, shown | {"answer": "No."})
    assert Question.objects.get().answer == "Yes."
    assert "lead changed this" in told.text
    client.post(address, form_on(told, "answer"))
    assert Question.objects.get().answer == "No."
