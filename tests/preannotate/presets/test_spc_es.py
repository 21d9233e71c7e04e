"""What the Spanish preset suggests. The sentences are model-written."""

import unicodedata
from collections import Counter

import pytest

from annotator.text import Document
from annotator.text.document import Section
from preannotate.command_pipeline import assemble
from preannotate.presets import load_preset
from preannotate.presets.declared import declared, shipped_entries

UNIT, FORM = "Unit of Measurement", "Pharmaceutical Form"
ACTION, CHEMICAL = "Therapeutic Action", "Chemical Composition"


@pytest.fixture(scope="module")
def pipeline():
    return assemble("spc-es")[0]


@pytest.fixture
def suggest(pipeline):
    def run(text, section=""):
        document = Document("1", text, sections=(Section(0, section),) if section else ())
        spans = pipeline.suggest([document])[0]
        assert not pipeline.failures
        return {span.quote(text): span for span in spans}

    return run


def labels(found):
    return {quote: span.label for quote, span in found.items()}


@pytest.mark.parametrize(
    "phrase",
    [
        "infecciones urinarias",
        "NAUSEAS",
        "trocanteritis",
        "hiperzincemia",
        "insuficiencia velofaríngea",
        "insuficiencia renal de leve a moderada",
        "insuficiencia cardíaca, hepática o renal",
        "síndrome de Pisa",
        "trastornos del sistema linfático",
        "alteraciones cardio-vasculares",
        "procesos inflamatorios",
        "pérdida de la coordinación",
        "déficit de vitamina B6",
        "aumento de los niveles de creatinina en sangre",
        "lipasa elevada",
        "hinchazón de los tobillos",
        "eritema en el lugar de la inyección",
        "empeoramiento del asma",
        "neumonía causada por Pneumocystis jirovecii",
        "hepatitis B o C",
        "carcinoma de células claras",
    ],
)
def test_a_condition_is_one_span_with_its_modifiers(suggest, phrase):
    assert labels(suggest(f"Se han notificado casos de {phrase} tras varias dosis.")) == {phrase: "Disease"}


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("En caso de fiebre consultar al médico.", "fiebre"),
        ("La fiebre indica que debe acudir.", "fiebre"),
        ("Anemia secundaria a la cirugía.", "Anemia"),
        ("Hay un riesgo de hipotensión potencial.", "hipotensión"),
        ("Precaución en pacientes diabéticos.", "diabéticos"),
    ],
)
def test_a_condition_stops_before_words_that_are_not_part_of_it(suggest, text, condition):
    assert labels(suggest(text)) == {condition: "Disease"}


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("zorvastatina", "Drug"),
        ("tenatoprazol", "Drug"),
        ("Belvarumab", "Drug"),
        ("ácido tiaprofénico", "Drug"),
        ("hidrocloruro de sertralina", "Drug"),
        ("pantoprazol sódico sesquihidrato", "Drug"),
        ("lactato de magnesio", "Drug"),
        ("vacuna contra el dengue", "Drug"),
        ("inhibidores potentes del CYP3A4", ACTION),
        ("antagonistas de los receptores de endotelina", ACTION),
        ("penicilinas", CHEMICAL),
        ("derivados de la piperidina", CHEMICAL),
        ("E-150d", "Excipient"),
        ("metabisulfito de potasio", "Excipient"),
        ("macrogol 4000", "Excipient"),
        ("zumo de pomelo", "Food"),
        ("té", "Food"),
        ("solución oral", FORM),
        ("gotas", FORM),
        ("vía intralinfática", "Route"),
    ],
)
def test_a_name_gets_its_label_and_nothing_inside_it(suggest, phrase, label):
    assert labels(suggest(f"Véase lo dicho sobre {phrase} más arriba.")) == {phrase: label}


@pytest.mark.parametrize(
    "text",
    [
        "Los datos que se presentan pueden servir para ajustar la dosis (ver sección 4.2).",
        "La suspensión del tratamiento se decidió en abril.",
        "Se excreta en la leche materna y es soluble en agua.",
        "Haga una prueba de embarazo y no coma nada.",
        "Ponga una gota y deseche las ampollas de vidrio.",
        "El colesterol y el ácido úrico se miden con anestesia.",
        "Si te olvidas, el médico te lo dirá.",
        "También está indicado en adultos.",
    ],
)
def test_ordinary_words_are_left_alone(suggest, text):
    assert suggest(text) == {}


@pytest.mark.parametrize(
    ("quantity", "amount", "unit", "magnitude"),
    [
        ("2,5 mg/ml", "2,5", "mg/ml", "concentración"),
        ("250 mg/5 ml", "250", "mg/5 ml", "concentración"),
        ("10 mg al día", "10", "mg al día", "masa"),
        ("20 a 30 mg/kg/día", "20 a 30", "mg/kg/día", "masa"),
        ("1.000mg", "1.000", "mg", "masa"),
        ("75 µg", "75", "µg", "masa"),
        ("25\xa0000 UI", "25\xa0000", "UI", "actividad"),
        ("30 ml/min", "30", "ml/min", "flujo"),
        ("5 mL", "5", "mL", "volumen"),
        ("1 mmol", "1", "mmol", "cantidad de sustancia"),
        ("dos semanas", "dos", "semanas", "tiempo"),
        ("0,9 %", "0,9", "%", "porcentaje"),
        ("2-8 ºC", "2-8", "ºC", "temperatura"),
        ("90 mm Hg", "90", "mm Hg", "presión"),
    ],
)
def test_a_quantity_has_its_amount_unit_and_magnitude(suggest, quantity, amount, unit, magnitude):
    found = suggest(f"Hasta {quantity}, como máximo.")
    assert labels(found) == {quantity: UNIT}
    assert found[quantity].attributes == {"amount": amount, "unit name": unit, "magnitude": magnitude}


@pytest.mark.parametrize(
    ("code", "label", "kind"),
    [
        ("C10AA01", "Drug", "ATC code"),
        ("C10A A01", "Drug", "ATC code"),
        ("C10AA", CHEMICAL, "chemical group ATC code"),
        ("C10A", ACTION, "drug group ATC code"),
        ("C10", ACTION, "therapeutic group ATC code"),
    ],
)
def test_an_atc_code_is_labelled_by_its_level(suggest, code, label, kind):
    found = suggest(f"Código ATC: {code}.")
    assert labels(found) == {code: label}
    assert found[code].attributes == {"type": kind}


@pytest.mark.parametrize("phrase", ["20 mg de simvastatina", "simvastatina 20 mg"])
def test_a_substance_takes_in_its_strength(suggest, phrase):
    found = suggest(f"Recibieron {phrase}.")
    assert labels(found) == {phrase: "Drug", "20 mg": UNIT}
    assert found[phrase].attributes == {"type": "name", "strength": "20", "unit of measure": "mg"}


@pytest.mark.parametrize("name", ["ZELVORA", "Zelvora Forte", "Omeprazol Normon"])
def test_a_product_has_its_name_strength_and_form(suggest, name):
    product = f"{name} 10 mg comprimidos recubiertos con película"
    found = suggest(f"Con {product} basta.")
    assert labels(found) == {product: "Medicament", "10 mg": UNIT, "comprimidos recubiertos con película": FORM}
    assert found[product].attributes == {
        "trade name": name,
        "strength": "10",
        "unit of measure": "mg",
        "pharmaceutical form": "comprimidos recubiertos con película",
    }


def test_a_listed_brand_keeps_its_country_when_it_grows(suggest):
    assert suggest("Adiro 100 mg comprimidos")["Adiro 100 mg comprimidos"].attributes["country"] == "Spain"


@pytest.mark.parametrize("text", ["Zelvora está indicado.", "Durante el tratamiento con Zelvora.", "Véase Zelvora®."])
def test_an_unknown_brand_is_known_by_its_place(suggest, text):
    assert labels(suggest(text)) == {"Zelvora": "Medicament"}


def test_a_capitalised_substance_is_not_taken_for_a_brand(suggest):
    assert labels(suggest("Omeprazol está indicado.")) == {"Omeprazol": "Drug"}


def test_oral_is_a_route_only_for_a_dose(suggest):
    assert labels(suggest("Fluconazol oral en la candidiasis oral.")) == {
        "Fluconazol": "Drug",
        "oral": "Route",
        "candidiasis oral": "Disease",
    }


def test_an_abbreviation_gets_the_label_of_what_it_follows(suggest):
    found = labels(suggest("Azatioprina (AZA) en la colitis ulcerosa (CU) y la insuficiencia cardiaca (NYHA)."))
    assert (found["AZA"], found["CU"], found.get("NYHA")) == ("Drug", "Disease", None)


@pytest.mark.parametrize(
    ("section", "attributes"),
    [
        ("4.1", {"type": "therapeutic indication"}),
        ("4.3", {"type": "contraindication"}),
        ("4.5", {"type": "interaction"}),
        ("4.8", {"type": "side effect"}),
        ("4.8.1", {"type": "side effect"}),
        ("4.9", {"type": "overdosage"}),
        ("4.4", {}),
        ("", {}),
    ],
)
def test_the_section_gives_the_type_of_a_disease(suggest, section, attributes):
    found = suggest("Cefalea y anemia grave.", section)
    assert [span.attributes for span in found.values()] == [attributes, attributes]


@pytest.mark.parametrize(
    "piece",
    [
        "a",
        "A",
        " ",
        "1",
        "1,",
        "111 ",
        "1-",
        "Aa ",
        "mg/",
        "o-",
        "dolor ",
        "renal, ",
        "insuficiencia renal o ",
        "1 mg/kg",
    ],
)
def test_no_rule_runs_away_on_repetitive_text(suggest, piece):
    assert "Cefalea" in suggest(f"Cefalea. Dolor {piece * (20_000 // len(piece))}")


def test_every_label_has_a_starter_list_marked_as_model_written():
    dictionaries = declared("spc-es").dictionary
    sizes = {one.label: len(list(shipped_entries("spc-es", one.file))) for one in dictionaries}
    assert set(sizes) == {label.name for label in load_preset("spc-es").labels}
    assert sizes["Drug"] >= 1_000 and sizes["Disease"] >= 1_500
    assert all("Model-written" in one.credit for one in dictionaries)


def test_no_term_is_listed_twice_or_with_a_value_outside_the_scheme():
    entries = [entry for one in declared("spc-es").dictionary for entry in shipped_entries("spc-es", one.file)]
    assert Counter(name.lower() for entry in entries for name in entry.names).most_common(1)[0][1] == 1
    scheme = load_preset("spc-es").scheme
    for entry in entries:
        allowed = {attribute.name: attribute.values for attribute in scheme.find(entry.label).attributes}
        assert all(value in (allowed[name] or [value]) for name, value in entry.attributes), entry


def test_accents_may_be_typed_as_separate_marks(suggest):
    phrase = unicodedata.normalize("NFD", "insuficiencia hepática")
    assert labels(suggest(f"En la {phrase}.")) == {phrase: "Disease"}


@pytest.mark.parametrize(("section", "label"), [("6.1", "Excipient"), ("4.2", "Drug")])
def test_a_substance_in_the_list_of_excipients_is_one(suggest, section, label):
    assert labels(suggest("Cloruro de sodio.", section)) == {"Cloruro de sodio": label}


def test_an_unlisted_item_under_a_frequency_is_a_side_effect(suggest):
    found = suggest("Poco frecuentes (<1/100): pelo rizado, tos y lengua azul, sobre todo al principio. Agite, beba.")
    assert labels(found) == dict.fromkeys(["pelo rizado", "tos", "lengua azul"], "Disease")
    assert found["pelo rizado"].attributes == {"type": "side effect"}
