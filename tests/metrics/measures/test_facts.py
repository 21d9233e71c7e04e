from metrics.measures.facts import Facts

NAMES = ("document", "label", "n")


def test_parts_with_other_words_and_widths_join_after_packing():
    parts = [Facts.of(NAMES, rows) for rows in ([(1, "b", 200), (1, "c", 100)], [], [(70_000, "a", 1), (2, "b", 200)])]
    facts = Facts.joined(NAMES, [Facts.unpack(part.pack()) for part in parts])
    assert facts.sums(["label"], "n") == {
        ("a",): {"rows": 1, "n": 1},
        ("b",): {"rows": 2, "n": 400},
        ("c",): {"rows": 1, "n": 100},
    }
    assert facts.where(label="b").distinct("document") == [1, 2]
    assert (2 * facts["n"]).tolist() == [400, 200, 2, 400]


def test_packing_forgets_the_words_of_rows_that_were_left_out():
    facts = Facts.of(NAMES, [(1, "secret", 1), (2, "b", 1)])
    assert b"secret" not in facts.where(document=2).pack()


def test_keys_too_far_apart_for_a_slot_each_are_still_grouped_in_order():
    facts = Facts.of(NAMES, [(2**40, "a", 2**33), (1, "a", 5), (2**40, "a", 2**33)])
    assert facts.sums(["document", "label"]) == {(1, "a"): {"rows": 1}, (2**40, "a"): {"rows": 2}}


def test_each_row_is_spread_over_its_own_list_even_if_another_has_the_same():
    shared = [("b", 1), ("a", 2)]
    facts = Facts.of(["document"], [[5], [6], [7], [8]]).spread(NAMES, [shared, [], [("c", 3)], shared])
    assert list(facts.sums(NAMES)) == [(5, "a", 2), (5, "b", 1), (7, "c", 3), (8, "a", 2), (8, "b", 1)]


def test_an_empty_table_answers_every_question():
    facts = Facts.joined(NAMES, []).where(label="a")
    assert (facts.sums(["label"], "n"), facts.total("n"), facts.distinct("label")) == ({}, 0, [])
