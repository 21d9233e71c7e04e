"""MetaMap's output for one short text."""

import json

TEXT = "lung and skin cancer"
BANNER = "metamap20.binary.x86_64-Linux (2020)\n\nControl options:\n  JSONn\n"


def candidate(cui, kind, score, *pieces):
    places = [{"StartPos": str(start), "Length": str(length)} for start, length in pieces]
    return {
        "CandidateScore": str(score),
        "CandidateCUI": cui,
        "CandidatePreferred": cui,
        "SemTypes": [kind],
        "ConceptPIs": places,
    }


def analysis(pmid, start=0):
    lung_cancer = candidate("C1", "neop", -900, (start, 4), (start + 14, 6))
    mappings = [[candidate("C2", "dsyn", -700, (start, 4), (start + 14, 6))], [lung_cancer], [lung_cancer]]
    mappings.append([candidate("C3", "bdsy", -600, (start + 9, 4)), candidate("C4", "qlco", -600, (start + 5, 3))])
    phrase = {"Mappings": [{"MappingCandidates": mapping} for mapping in mappings]}
    utterance = {"PMID": pmid, "UttText": TEXT, "UttStartPos": str(start), "UttLength": "20", "Phrases": [phrase]}
    return {"Utterances": [utterance]}


def as_json(*analyses):
    return BANNER + json.dumps({"AllDocuments": [{"Document": one} for one in analyses]})
