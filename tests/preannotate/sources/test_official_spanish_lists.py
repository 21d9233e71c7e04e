"""The readers of the Nomenclátor and MedDRA, on small invented files of the same layout."""

import shutil

import pytest

from annotator.errors import InputError
from annotator.text import Document
from preannotate.command_pipeline import assemble
from preannotate.sources.files import read_dictionary

PREFERRED = "1$Tos de prueba$$10038738$$$$$$$$\r\n2$Cirugía de prueba$$10042613$$$$$$$$\r\n"
LOWEST = "1$Tos de prueba$1$$$$$$$Y$$\r\n3$Tosecilla fantástica$1$$$$$$$Y$$\r\n4$Tos anticuada$1$$$$$$$N$$\r\n"


def nomenclator(folder, name, tag, *records, encoding="utf-8"):
    root = f"aemps_prescripcion_{name}".rstrip("_")
    rows = ("".join(f"<{field}>{value}</{field}>" for field, value in record.items()) for record in records)
    body = "".join(f"<{tag}>{row}</{tag}>\n" for row in rows)
    path = folder / f"{root}.xml"
    declaration = f'<?xml version="1.0" encoding="{encoding}"?>\n'
    path.write_text(
        f'{declaration}<{root} xmlns="http://schemas.aemps.es/prescripcion/{root}">{body}</{root}>', encoding
    )
    return path


def terms(*paths):
    return [(entry.names, entry.label, entry.concept) for entry in read_dictionary(paths).entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
@pytest.mark.parametrize(
    ("name", "tag", "code", "field", "label"),
    [
        ("principios_activos", "principiosactivos", "nroprincipioactivo", "principioactivo", "Drug"),
        ("excipientes", "excipientes", "codigoedo", "edo", "Excipient"),
        ("vias_administracion", "viasadministracion", "codigoviaadministracion", "viaadministracion", "Route"),
        (
            "formas_farmaceuticas",
            "formasfarmaceuticas",
            "codigoformafarmaceutica",
            "formafarmaceutica",
            "Pharmaceutical Form",
        ),
    ],
)
def test_each_list_of_the_nomenclator_has_its_label(tmp_path, name, tag, code, field, label, encoding):
    path = nomenclator(tmp_path, name, tag, {code: 7, field: "ÑANDÚ"}, encoding=encoding)
    assert terms(path) == [(("ñandú",), label, "AEMPS:7")]


def test_atc_names_are_labelled_by_level(tmp_path):
    names = {"C": "CORAZON", "C10": "GRUPO", "C10A": "CLASE", "C10AA": "Familia", "C10AX": "Otros", "C10AA01": "Cosa"}
    records = ({"codigoatc": code, "descatc": f"{code} - {name}"} for code, name in names.items())
    assert terms(nomenclator(tmp_path, "atc", "atc", *records)) == [
        (("grupo",), "Therapeutic Action", "ATC:C10"),
        (("clase",), "Therapeutic Action", "ATC:C10A"),
        (("familia",), "Chemical Composition", "ATC:C10AA"),
        (("cosa",), "Drug", "ATC:C10AA01"),
    ]


def test_products_are_listed_once_and_found_with_any_strength(tmp_path):
    packs = ({"des_nomco": f"ZELVORA {mg} mg COMPRIMIDOS", "atc": "<cod_atc>C10</cod_atc>"} for mg in (10, 20))
    path = nomenclator(tmp_path, "", "prescription", *packs)
    assert terms(path) == [(("Zelvora",), "Medicament", "")]
    product = assemble("spc-es", [("", path)])[0].suggest([Document("1", "zelvora 40 mg")])[0][0]
    assert product.attributes == {
        "trade name": "Zelvora",
        "country": "Spain",
        "strength": "40",
        "unit of measure": "mg",
    }


def test_a_nomenclator_file_without_terms_is_refused(tmp_path):
    with pytest.raises(InputError, match="give the products"):
        terms(nomenclator(tmp_path, "laboratorios", "laboratorios", {"laboratorio": "Acme"}))


@pytest.mark.parametrize("given", [["pt.asc"], ["llt.asc", "pt.asc"]])
def test_meddra_gives_conditions_with_their_current_synonyms(tmp_path, given):
    (tmp_path / "pt.asc").write_bytes(PREFERRED.encode("cp1252"))
    (tmp_path / "llt.asc").write_bytes(LOWEST.encode("cp1252"))
    assert terms(*(tmp_path / name for name in given)) == [
        (("Tos de prueba", "Tosecilla fantástica"), "Disease", "MEDDRA:1")
    ]


def test_meddra_without_synonyms_says_so(tmp_path):
    (tmp_path / "pt.asc").write_text(PREFERRED, "utf-8")
    assert "no llt.asc" in read_dictionary([tmp_path / "pt.asc"]).notices[0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("llt.asc", LOWEST, "give pt.asc"), ("pt.asc", f"{PREFERRED}5$Cortada", r"line 3.*this one has 2")],
)
def test_a_wrong_meddra_file_is_refused_with_the_cause(tmp_path, name, text, message):
    (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(InputError, match=message):
        terms(tmp_path / name)


def test_a_whole_release_can_be_given_as_its_zip(tmp_path):
    agency, meddra = tmp_path / "agency", tmp_path / "meddra" / "MedAscii"
    agency.mkdir()
    meddra.mkdir(parents=True)
    nomenclator(agency, "laboratorios", "laboratorios", {"laboratorio": "Acme"})
    nomenclator(agency, "excipientes", "excipientes", {"codigoedo": 7, "edo": "GOMA"})
    for name, text in {"pt.asc": PREFERRED, "llt.asc": LOWEST, "soc.asc": "1$Clase$"}.items():
        (meddra / name).write_text(text, "utf-8")
    for folder in (agency, meddra.parent):
        shutil.make_archive(str(folder), "zip", folder)
    assert terms(tmp_path / "agency.zip") == [(("goma",), "Excipient", "AEMPS:7")]
    assert terms(tmp_path / "meddra.zip") == [(("Tos de prueba", "Tosecilla fantástica"), "Disease", "MEDDRA:1")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_meddra_is_read_in_either_encoding_for_all_its_dollar_signs(tmp_path, encoding):
    rows = (f"{10_000_000 + number}$Picazón {number}$$10040785$$$$$$$$\r\n" for number in range(300))
    (tmp_path / "pt.asc").write_bytes("".join(rows).encode(encoding))
    assert [names for names, *_ in terms(tmp_path / "pt.asc")] == [(f"Picazón {number}",) for number in range(300)]
