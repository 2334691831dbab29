def test_two_newcomers_move_as_fibs_says(member, visitor):
    member.post("/clubs/north/report", {"name0-0": "Ann", "name1-0": "Bob", "length": 5})
    table = visitor.get("/api/v1/ratings").json()["players"]
    assert [(row["player"], round(row["rating"], 4)) for row in table] == [
        ("Ann", 1522.3607),
        ("Bob", 1477.6393),
    ]
