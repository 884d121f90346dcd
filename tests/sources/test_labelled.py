from var_widget.sources.labelled import missing_codes


def test_spaces_part_numbers_but_not_words():
    typed = ["-7 -8; \N{MINUS SIGN}9, not known,", "9 or more"]
    assert missing_codes(typed) == [-7, -8, -9, "not known", "9 or more"]
