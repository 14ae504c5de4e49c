from whysquared.web.computing.recent import Recent


def test_what_was_used_longest_ago_goes_first_and_the_newest_always_stays():
    kept = Recent(5)
    for key in "aab":
        kept.put(key, key.upper(), 2)
    assert kept.get("a") == "A"
    kept.put("c", "C", 2)
    assert [kept.get(key) for key in "abc"] == ["A", None, "C"]
    kept.put("d", "D", 9)
    assert [kept.get(key) for key in "acd"] == [None, None, "D"]
