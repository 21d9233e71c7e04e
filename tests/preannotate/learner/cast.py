"""Made-up documents, in which [Label words] marks a span."""

import random
import re

from annotator.text import Document, Scheme, Span
from preannotate.learner.learner import Learner
from preannotate.learner.prepared import prepare
from preannotate.learner.replay import open_scheme
from preannotate.pipeline import Pipeline

NO_SOURCES = Pipeline(Scheme())
SCHEME = open_scheme(["Disease", "Drug", "Abbreviation", "Dose"])
FRAMES = (
    "She was given {drug} for her {disease}.",
    "The {disease} got worse after {drug} was stopped.",
    "No sign of {disease} was seen by {other}.",
    "We saw {other} on Monday, who takes {drug} daily.",
    "{other} will call about the bill.",
)


def marked(text, id="d", **details):
    plain, spans, still_open = "", [], []
    for piece in re.split(r"(\[\w+ |\])", text):
        if piece.startswith("["):
            still_open.append((len(plain), piece[1:-1]))
        elif piece == "]":
            start, label = still_open.pop()
            spans.append(Span(start, len(plain), label, **details))
        else:
            plain += piece
    return Document(id, plain, tuple(sorted(spans, key=lambda span: span.key)))


def notes(count, seed=0, sentences=3):
    """Nearly every name is new, so only spelling and context can tell."""
    chance = random.Random(seed)

    def name(*endings):
        return "".join(chance.choice("bdfklmnprstv") + chance.choice("aeiou") for _ in "12") + chance.choice(endings)

    def sentence():
        drug, disease = f"[Drug {name('mab', 'pril', 'zole')}]", f"[Disease {name('itis', 'osis', 'algia')}]"
        return chance.choice(FRAMES).format(drug=drug, disease=disease, other=name("son", "ez").title())

    return [marked(" ".join(sentence() for _ in range(sentences)), f"n{seed}-{number}") for number in range(count)]


def prepared(document, pipeline=NO_SOURCES):
    [(_, found)] = prepare([document], pipeline)
    return found


def taught(documents, pipeline=NO_SOURCES, learner=None, scheme=SCHEME, **options):
    learner = learner or Learner()
    for number, document in enumerate(documents):
        document = marked(document, f"t{learner.examples_learned}-{number}") if isinstance(document, str) else document
        learner.learn(prepared(document, pipeline), document.spans, scheme, **options)
    return learner


def suggested(learner, text, pipeline=NO_SOURCES, scheme=SCHEME):
    return learner.predictor.suggest(prepared(Document("next", text), pipeline), scheme)


def quotes(spans, text):
    return [(span.quote(text), span.label) for span in spans]


def found(learner, text, pipeline=NO_SOURCES, scheme=SCHEME):
    return quotes(suggested(learner, text, pipeline, scheme), text)
