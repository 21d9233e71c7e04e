"""Journals that no list has, known by the way titles are shortened: Clin Nephrol, Am J Kidney Dis."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from annotator.text.folding import WORD
from preannotate.sources.pubmed.words import word_lists, word_set

# Model-written, after the abbreviations of ISO 4. Those that are common surnames or symbols are left out.
_OPENERS = word_set("j am br eur int acta ann arch adv annu curr scand")
_SHORT = _OPENERS | word_set(
    "acad agric anaesth anat anesth anim antimicrob appl assoc behav biochem bioeng biomech biomed biophys biosci"
    " cardiovasc chem chemother chim chir chromatogr circ clin cogn commun comput crit cutan dent dev diagn dis disord"
    " educ emerg endocr endosc environ exp fertil gastrointest genet geriatr hosp hum hypertens infect inj intern"
    " interv invest lett mater maxillofac med metab mol nat natl neonat neuroanat neurochem neurochir neurosci"
    " neurosurg nucl nurs nutr obes obstet occup opin orthop otolaryngol paediatr pediatr periodontol pharm"
    " pharmacother phys plast pract prev proc prosthet psychiatr psychosom radiat reconstr rehabil reprod res respir"
    " rev rheum sci semin soc spectrom steril struct surg syst ther thorac thromb transl transm trop vasc"
)
# Titles keep these whole.
_WHOLE = word_set(
    "blood bone brain breast cancer care cell child diabetes drug eye food health heart joint kidney life liver lung"
    " muscle oral pain plant public skin sleep spine sports stem tissue trauma vet vision"
)
_CITED = re.compile(r"[.,]?\s{0,2}\(?(?:(?:19|20)\d\d\b|\d{1,4}\s?[(:;]|vol(?:ume)?\b)", re.IGNORECASE)


def is_cited(query: str, end: int) -> bool:
    """Whether a year or a volume follows."""
    return bool(_CITED.match(query, end))


def find(query: str) -> Iterator[tuple[int, int]]:
    if sum(map(_is_title_word, WORD.findall(query))) < 2:
        return
    for run in _runs(query):
        words = [word[0].lower() for word in run]
        # In "lung cancer j clin oncol", the topic stands before the title.
        first = next((at for at, word in enumerate(words) if word not in _WHOLE), 0)
        first = first if words[first] in _OPENERS else max(first - 1, 0)
        # A lone J is more often an initial, and Ann a name.
        signs = sum(word not in _WHOLE and word not in ("j", "ann") for word in words) + ("j" in words[first + 1 :])
        if len(words) - first > 1 and signs + is_cited(query, run[-1].end()) + (words[first] == "j") * bool(signs) > 1:
            yield run[first].start(), run[-1].end()


def _runs(query: str) -> Iterator[list[re.Match[str]]]:
    """Words that titles are made of, with only spaces and full stops between them."""
    for fits, group in groupby(WORD.finditer(query), key=lambda word: _is_title_word(word[0])):
        run: list[re.Match[str]] = []
        for word in group if fits else ():
            if run and query[run[-1].end() : word.start()].strip(". "):
                yield run
                run = []
            run.append(word)
        if run:
            yield run


@lru_cache(50_000)
def _is_title_word(written: str) -> bool:
    word = written.lower()
    is_discipline = word.endswith("ol") and word_lists().is_known(f"{word}ogy") and not word_lists().is_known(word)
    return is_discipline or word in _SHORT or word in _WHOLE
