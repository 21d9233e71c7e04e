"""Damaged files give documents or a clear message, never a crash. FORELABEL_FUZZ_RUNS makes the run longer."""

import io
import json
import os
import random
import re
import zipfile

import docx
import pytest

from annotator.errors import InputError
from annotator.formats import FORMATS, ReadOptions, describe
from annotator.formats.reading.schemes import read_scheme
from annotator.text.annotations import Category, Relation
from annotator.text.document import Document
from annotator.text.sentences import split_documents
from annotator.text.span import Span
from tests.annotator.formats.helpers import export, load, parquet, pdf, save, zipped
from tests.annotator.formats.inception_cast import LINKED, project_files
from tests.sizes import tries

RUNS = int(os.environ.get("FORELABEL_FUZZ_RUNS", tries(60)))
SPANS = (Span(2, 22, "A b", ((2, 6), (16, 22)), {"k": "v"}, "M:1"), Span(11, 22, "C"))
LAYERS = {
    "relations": (Relation("S", "M:1", "M:2"), Relation("R r", SPANS[0].key, SPANS[1].key)),
    "categories": (Category("K"), Category("L l", "rules")),
}
DOCUMENTS = [Document(name, "🙂 lung and skin cancer.\nOtra.", SPANS, {"n": [1]}, "ana", **LAYERS) for name in "12"]
ODD = [
    b"",
    b"-1",
    b"9" * 30,
    b"null",
    b"[]",
    b"{}",
    b"[[1]]",
    b'""',
    b"1.5",
    b"true",
    b"\0",
    b"\xff",
    b"\n",
    b"\t",
    b"\xc2\xb2",
]
CAS = [{"%ID": 1, "%TYPE": "uima.cas.Sofa", "sofaString": "gout"}, {"%TYPE": "a.B", "@sofa": 1, "begin": 0, "end": 4}]
CAS += [
    {"%ID": 3, "%TYPE": "a.E", "@sofa": 1, "begin": 0, "end": 2, "@args": 4},
    {"%ID": 4, "%TYPE": "uima.cas.FSArray", "%ELEMENTS": [5]},
    {"%ID": 5, "%TYPE": "a.EArgsLink", "role": "r", "@target": 3},
    {"%ID": 6, "%TYPE": "a.R", "@sofa": 1, "end": 2, "@Governor": 3, "@Dependent": 3, "label": "r"},
    {"%ID": 7, "%TYPE": "a.Topic", "@sofa": 1, "label": "t", "urgent": True},
]
EVENTS = "T1\tA 0 2\tgo\nT2\tB 2 4\tut\nE1\tA:T1 Theme:T2 Theme2:E1\nA1\tNo E1\n*\tEquiv T1 T2\nR1\tr Arg1:E1 Arg2:T2\n"
BY_HAND = {
    "webanno.tsv": LINKED,
    "inception.zip": zipped(project_files("tsv")),
    "events.zip": zipped({"a.txt": "gout", "a.ann": EVENTS}),
    "asked.jsonl": '{"text": "gout", "label": "A", "answer": "accept", "_input_hash": 1}\n' * 2,
    "topics.csv": 'id,text,topic\n1,gout,"a, b"\n2,flu,"[\'b\']"\n3,pox,N/A\n',
    "a.txt": "q1|gout\nq2|flu\n",
    "a.tsv": 'Title\n\nid\ttexto\tsection\n1\t"gota"\t4.8\n2\tgripe\t4.1\n',
    "a.nbib": "PMID- 7\nTI  - Gout\n      again.\nAID - 10.1/x [doi]\n",
    "a.xml": "<PubmedArticleSet><PubmedArticle><A><PMID>7</PMID>"
    "<ArticleTitle>Gout</ArticleTitle></A></PubmedArticle></PubmedArticleSet>",
    "a.ris": "TY  - JOUR\nTI  - Gout\nagain.\nAN  - 7\nER  - \n",
    "c.json": json.dumps({"about": {"n": 1}, "annotations": [["gout", {"entities": [[0, 4, "D"]]}]]}),
    "b.csv": 'id,text,label\n1,gout,"[{""start"": 0, ""end"": 4, ""labels"": [""D""]}]"\nTotal,1\n',
    "a.html": "<h1>4.3 Contraindicaciones</h1><pre>a\nb</pre><p style='x'>Gota.</p>",
    "a.json": json.dumps({"%TYPES": {}, "%FEATURE_STRUCTURES": CAS}),
    "b.json": json.dumps(
        [{"id": 1, "text": "gout", "annotation_id": 1, "label": [{"start": 0, "end": 4, "labels": ["D"]}]}]
    ),
    "a.nxml": "<article><front><article-title>Gout</article-title></front><body><sec><label>1</label><title>A</title>"
    "<p>10<sup>6</sup><fig><caption><p>b</p></caption></fig></p><table><tr><td/></tr></table></sec></body></article>",
    "savedrecs.txt": "FN Web of Science\nVR 1.0\nPT J\nTI Gout\n   again.\nUT WOS:7\nER\nEF\n",
    "a.conllu": "#text=del Perú\n1-2\tdel\t_\t_\n1\tde\tO\t_\n2\tel\tB-A\tNE=O\n3\tPerú\tI-A\tNE=B-L|Gloss=x\n",
    "words.csv": "sentence,n,word,tag\n1,1,Gout,B-D\n1,2,hurts,O\n2,1,Flu,B-D\n",
    "tokens.zip": zipped(
        {
            "a.jsonl": '{"id": 1, "text": "a b", "tokens": ["a", "b"], "ner_tags": [1, 0], "tags": ["O", "B-E"]}\n' * 2,
            "README.md": "---\ndataset_info:\n  features:\n  - name: ner_tags\n    list: {names: [O, B-D]}\n---\n",
        }
    ),
    "a.parquet": parquet([{"tokens": ["a", "b"], "ner_tags": ["B-D", "O"], "n": 1}]),
    "denotations.json": json.dumps(
        {
            "text": "gout",
            "denotations": [{"id": n, "span": [{"begin": n, "end": 4}], "obj": "D"} for n in range(3)],
            "relations": [{"subj": 0, "pred": pred, "obj": 1} for pred in ("r", "_lexicallyChainedTo")],
            "attributes": [{"subj": 2, "pred": "k", "obj": "D000001"}],
        }
    ),
    "a.pdf": pdf([[(60, 700, "4.3 Contraindicaciones"), (60, 688, "Gota y trata-"), (60, 676, "miento.")]]),
}
SCHEMES = {
    "a.json": '{"labels": [{"name": "A", "key": "1", "attributes": [{"name": "k"}]}, {"text": "B", "suffixKey": "b"}]}',
    "a.toml": '[labels.A]\nkey = 1\nexamples = ["a"]\n',
    "a.csv": "name,key,examples\nA,1,a;b\nB,2,c\n",
    "a.xml": '<View><Label value="A" hotkey="1"/></View>',
    "annotation.conf": "[entities]\nA\n[attributes]\nk Arg:A, Value:a|b\n"
    "[relations]\n<M>=A|E\nr Arg1:<M>, Arg2:A, <REL-TYPE>:symmetric\n[events]\nE Theme+:<ENTITY>\n",
}


def damaged(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.8:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        name = rng.choice([name for name in files if len(files[name]) < 10_000])
        return zipped(files | {name: damaged(files[name], rng)})
    for _ in range(rng.randint(1, 2)):
        pattern = rng.choice(
            [
                rb"\w+",
                rb"\d+",
                rb'"[^"]*"',
                rb"\[[^\[\]]*\]|\{[^{}]*\}",
                rb"<(\w+)[^<>]*(/>|>[^<]*</\1>)",
                rb".*\n",
                rb"(?s).",
            ]
        )
        if parts := list(re.finditer(pattern, content)):
            part = rng.choice(parts)
            content = (
                content[: part.start()] + rng.choice([*ODD, part[0] * 2, rng.choice(parts)[0]]) + content[part.end() :]
            )
    return content[: rng.randint(0, len(content))] if rng.random() < 0.05 else content


def sample(tmp_path, name):
    if name in BY_HAND:
        return save(tmp_path, name, BY_HAND[name])
    if name in FORMATS:
        return export(tmp_path, DOCUMENTS, name)[0]
    document = docx.Document()
    document.add_paragraph("NOMBRE", style="List Number")
    document.save(tmp_path / name)
    return tmp_path / name


@pytest.mark.parametrize(
    "name", [*(name for name, each in FORMATS.items() if each.reads and each.writes), *BY_HAND, "a.docx"]
)
def test_a_damaged_file_gives_documents_or_a_message(tmp_path, name):
    path, rng = sample(tmp_path, name), random.Random(name)
    whole, format = path.read_bytes(), describe(path).format
    for run in range(max(2, RUNS // {"a.docx": 5, "a.parquet": 10}.get(name, 1))):
        path.write_bytes(damaged(whole, rng))
        options = {"format": format if run % 3 == 0 and path.suffix != ".zip" else "", "skip_bad": run % 4 == 0}
        options["category_columns"] = ("topic",) if name == "topics.csv" else ()
        try:
            documents, _ = load(path, **options)
            describe(path, ReadOptions(**options))
        except InputError as error:
            assert error.place.startswith(path.name)
            continue
        for source, _ in split_documents(documents):
            assert source.id
            assert not any(span.fault(len(source.text)) for span in source.spans)
        for document in documents:
            ends = {end for relation in document.relations for end in relation.ends if not isinstance(end, str)}
            assert ends <= {span.key for span in document.spans}
            assert all(one.label.strip() for one in document.annotations.all)


@pytest.mark.parametrize("name", SCHEMES)
def test_a_damaged_scheme_gives_labels_or_a_message(tmp_path, name):
    rng = random.Random(name)
    for _ in range(RUNS):
        try:
            assert all(
                label.name.strip() for label in read_scheme(save(tmp_path, name, damaged(SCHEMES[name].encode(), rng)))
            )
        except InputError as error:
            assert error.place.startswith(name)
