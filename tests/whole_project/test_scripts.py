"""Whatever cuts or folds words, in scripts without spaces, with marks that spell, or with optional points."""

import zlib
from functools import partial

import msgspec
import pytest

from annotator.formats.writing.tokens import tokens_of
from annotator.queries import own_work
from annotator.text import Document, Scheme
from annotator.text.boundaries import sentence_bounds
from annotator.text.scripts import word_count
from curation.concordance.words import Phrase, tokens_in
from curation.doubts.finding.ranking import find_doubts
from preannotate.actions.terms import add_term, mute_term
from preannotate.learner.prepared import prepare
from preannotate.learning import actions
from preannotate.models.learning import Learning
from preannotate.picker.duplicates import SeenTexts, sketch_of
from preannotate.pipeline import Pipeline
from preannotate.sources import digest
from preannotate.sources.catalogue import Catalogue
from preannotate.sources.entries import Entry
from preannotate.sources.outside.chat import _mentions
from preannotate.sources.patterns import all_matches, compile_pattern
from preannotate.vocabularies.names import words_of
from tests.preannotate.cast import dictionary, quotes
from tests.preannotate.learner.cast import SCHEME, found, notes, taught
from tests.released.earlier import mend_rows
from tests.scripts import SCRIPTS
from tests.support import add_batches, finish, give, opened, run_jobs

# A term, a text, and the term's mentions there.
AS_TYPED = [
    ("糖尿病", "患者有糖尿病。2型糖尿病患者，糖尿，病", ["糖尿病", "糖尿病"]),
    ("aspirin", "服用aspirin后，aspirine不行，กินaspirinแล้ว", ["aspirin", "aspirin"]),
    ("2型糖尿病", "有2型糖尿病，无12型糖尿病", ["2型糖尿病"]),
    ("癌", "𠮷田有肺癌", ["癌"]),
    ("ガン", "ガンとカン", ["ガン"]),
    ("ハ", "バとパとハーとハ", ["ハ"]),
    ("เบาหวาน", "ผู้ป่วยเป็นเบาหวานมานาน", ["เบาหวาน"]),
    ("ไข", "มีไข้และไข่", []),
    ("มา", "เมาแล้วมา", ["มา"]),
    ("ເບົາຫວານ", "ເປັນເບົາຫວານແລ້ວ", ["ເບົາຫວານ"]),
    ("काम", "काम कम है, कामी कीमा", ["काम"]),
    ("कम", "काम कम है, कमी", ["कम"]),
    ("பல்", "பால் பல்", ["பல்"]),
]
OTHERWISE_SPELLED = [
    ("ガン", "胃カ\u3099ンと胃ｶﾞﾝ", ["カ\u3099ン", "ｶﾞﾝ"]),
    ("HIV", "感染ＨＩＶ后", ["ＨＩＶ"]),
    ("高血压", "有\u2fbc\u2f8e压", ["\u2fbc\u2f8e压"]),  # radicals, as from a PDF
    ("\u095bहर", "ज\u093cहर है", ["ज\u093cहर"]),
    ("السكري", "من السُّكَّرِيّ، السكـــري", ["السُّكَّرِيّ", "السكـــري"]),
    ("الأسبرين", "أخذ الاسبرين", ["الاسبرين"]),
    ("סוכרת", "יש סוּכֶּרֶת קשה", ["סוּכֶּרֶת"]),
]


@pytest.mark.parametrize(
    ("term", "text", "mentions"),
    [
        *AS_TYPED,
        *OTHERWISE_SPELLED,
        ("เบาหวาน", "เป็นเบา\u200bหวาน", ["เบา\u200bหวาน"]),
        ("לחץ דם", "יש לחץ־דם, לחץ\u200f דם", ["לחץ־דם", "לחץ\u200f דם"]),
    ],
)
def test_a_dictionary_finds_a_term(term, text, mentions):
    assert quotes(text, dictionary(term, "gout")) == mentions


@pytest.mark.parametrize(("term", "text", "mentions"), AS_TYPED + OTHERWISE_SPELLED)
def test_the_concordance_and_its_index_find_it(term, text, mentions):
    phrase = Phrase(term)
    assert [text[start:end] for start, end in phrase.places(text)] == mentions
    assert {needed.token for needed in phrase.needed} <= tokens_in(text)


@pytest.mark.parametrize(("term", "text", "mentions"), AS_TYPED)
def test_a_rule_and_an_outside_model_s_quote_find_it_as_whole_words(term, text, mentions):
    assert [one[0] for one in all_matches(compile_pattern(term, whole_words=True), text)] == mentions
    assert [text[start:end] for start, end in _mentions(term, text)] == mentions


def test_terms_that_differ_in_a_vowel_are_added_and_muted_apart(project):
    for term in ("काम", "कम", "ガン", "カン"):
        add_term(project, None, term=term, label="Disease")
    mute_term(project, None, term="कम")
    mute_term(project, None, term="ガン")
    document = add_batches(project, ["काम कम है ガンとカン"])[0].documents.get()
    assert [span.quote(document.text) for span in document.suggestions.spans] == ["काम", "カン"]
    assert words_of("काम") != words_of("कम")


def test_the_learner_tells_them_apart_too():
    learner = taught([f"{word} [Disease दमा] है" for word in ("उसे", "मुझे", "इसे", "तुम्हें")] + ["यह दाम है", "वह दाम था"])
    assert found(learner, "दाम और दमा") == [("दमा", "Disease")]
    learner = taught([f"{word}[Disease ເບົາຫວານ]ແລ້ວ" for word in ("ເປັນ", "ມີ", "ພົບ", "ກວດ")])
    assert found(learner, "ລາວເປັນເບົາຫວານດົນ") == [("ເບົາຫວານ", "Disease")]


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_a_mention_that_was_missed_is_doubted(script):
    *right, last = script.notes()
    corpus = [*right, last.replace(spans=last.spans[1:])]
    [doubt, *_] = find_doubts(corpus, SCHEME, partial(prepare, pipeline=Pipeline(Scheme())))
    assert [edit.after.key for edit in doubt.edits] == [last.spans[0].key]


@pytest.mark.parametrize(
    "sentences",
    [
        ["患者发热（38.5度。持续）三天。", "是否咳嗽？", "他说：“没有。”", "服用0.5 g！", "好转"],
        ["「痛い。つらい。」と言った。", "熱はない．", "3日後に退院！？", "はい"],
        ["डॉ. शर्मा ने दवा दी।", " बुखार है?", " नहीं।"],
        ["هل لديك ألم؟", " قال د. أحمد نعم.", " انتهى الفحص."],
        ["יש לו סוכרת.", " הוא נוטל אינסולין."],
        ["ให้ยา 5 มก. วันละครั้ง", "\nอาการดีขึ้น"],
        ["患者发热，\n伴有咳嗽。"],
    ],
)
def test_sentences_end_at_the_script_s_own_stops(sentences):
    text = "".join(sentences)
    assert [text[start:end] for start, end in sentence_bounds(text, "en")] == [
        sentence.strip() for sentence in sentences
    ]


@pytest.mark.parametrize(
    "tokens",
    ["服|用|aspirin|2.5|mg|后|。", "シャ|ワー|で", "เป็|น|ไข้", "मधुमेह| |है|।", "صُدَاع| |شديد|،", "סוּכֶּרֶת|."],
)
def test_exported_tokens_are_whole_words_or_whole_characters(tokens):
    text = tokens.replace("aspirin|", "aspirin ").replace("|", "")
    assert [text[start:end] for start, end in tokens_of(Document("d", text))] == tokens.replace(" |", "").split("|")


def test_near_duplicates_and_lengths_are_told_without_spaces():
    text = "患者因反复胸闷气短三年入院既往有高血压和糖尿病病史长期服用阿司匹林"
    seen = SeenTexts([text, "काम"])
    assert sketch_of(text.replace("三", "五")) in seen
    assert sketch_of("患者因外伤入院既往体健") not in seen and sketch_of("कम") not in seen
    assert word_count("服用aspirin后 is well") == 6


def test_a_person_searches_their_own_work(project, first):
    texts = ["काम है", "कम है", "有糖尿病", "病人尿糖", "من السُّكَّرِيّ", "أخذ الأسبرين"]
    for sheet in opened(give(add_batches(project, texts), first)[0]):
        finish(sheet)
    for query, at in {"काम": 0, "कम": 1, "糖尿病": 2, "السكري": 4, "الاسبرين": 5}.items():
        assert [sheet.document.text for sheet in own_work.search(project, first, q=query)] == [texts[at]]


def test_a_dictionary_that_an_earlier_release_stored_is_searched_by_today_s_words():
    today = Catalogue.of([Entry(("कम",)), Entry(("काम",)), Entry(("2型糖尿病",))])
    words = zlib.compress("|कम||\n|कम||\n|2型糖尿病||\n".encode())
    earlier = msgspec.convert({"size": 3, "blocks": today.blocks, "packed_words": words}, Catalogue)
    for catalogue in (today, earlier):
        assert [[number for _, number in catalogue.search(query)] for query in ("काम", "糖尿")] == [[1], [2]]


@pytest.mark.parametrize(("documents", "pauses"), [(SCRIPTS["Hindi"].notes()[:5], True), (notes(5), False)])
def test_the_upgrade_keys_terms_again_and_pauses_only_the_frozen_learners_concerned(project, documents, pauses):
    add_batches(project, [*documents, "Niño ≥ 5 µg, β-blocker’s 🙂"], spans_as="gold")
    mute_term(project, None, term="काम")
    actions.set_mode(project, mode="frozen")
    assert run_jobs() == []
    project.muted_terms.update(key=digest("कम"))

    mend_rows("preannotate.migrations.0016_other_scripts")
    for term in ("काम", "कम"):
        mute_term(project, None, term=term)
    assert sorted(project.muted_terms.values_list("phrase", flat=True)) == ["कम", "काम"]
    assert Learning.objects.get().is_paused == pauses
    if pauses:
        actions.learn_afresh(project)
        assert run_jobs() == [] and not Learning.objects.get().is_paused
