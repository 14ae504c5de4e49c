from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlalchemy import select

from whysquared.classroom.rooms import EYE_FIT, Answer, limits
from whysquared.classroom.rooms.refusals import NoRoomError, NotAllowedError, NotNowError
from whysquared.classroom.rooms.storage import schema
from whysquared.classroom.rooms.storage.store import LIFETIME_SECONDS, UNUSED_SECONDS

LINE = [0.1 + 0.2, -1e-300]


def everything(store):
    with store.engine.connect() as link:
        tables = [table for table in schema.metadata.sorted_tables if table is not schema.versions]
        return [tuple(row) for table in tables for row in link.execute(select(table))]


def busy_room(store):
    code, teacher = store.create()
    student = store.join(code)
    store.answer(code, student, EYE_FIT, LINE)
    store.lead(code, teacher, "{}")
    return code, teacher, student


def test_a_second_answer_replaces_only_its_senders_first(store):
    code, _ = store.create()
    first, second = store.join(code), store.join(code)
    for token, value in [(first, [1.0, 2.0]), (second, [3.0, 4.0]), (first, LINE)]:
        store.answer(code, token, EYE_FIT, value)
    assert store.answers(code) == [Answer(EYE_FIT, 1, 1, LINE), Answer(EYE_FIT, 1, 2, [3, 4])]


def test_a_vote_for_the_first_option_is_an_answer(store):
    code, teacher, student = busy_room(store)
    store.ask(code, teacher, "vote", "open")
    for value in (0, 1, 0):
        store.answer(code, student, "vote", value)
        assert store.answers(code, "vote", [1]) == [Answer("vote", 1, 1, value)]


def test_tokens_are_stored_only_as_hashes(store):
    _, teacher, student = busy_room(store)
    stored = repr(everything(store))
    assert teacher not in stored and student not in stored


def test_only_the_rooms_own_tokens_work_and_a_refusal_changes_nothing(store):
    (code, teacher, student), (_, other_teacher, other_student) = busy_room(store), busy_room(store)
    before = everything(store)
    for token in (student, other_teacher, ""):
        for work, *more in [
            (store.ask, EYE_FIT, "revealed"),
            (store.lead, None),
            (store.end,),
            (store.check_teacher,),
        ]:
            with pytest.raises(NotAllowedError):
                work(code, token, *more)
    for token in (teacher, other_student):
        with pytest.raises(NotAllowedError):
            store.answer(code, token, EYE_FIT, [1.0, 1.0])
    assert everything(store) == before


@pytest.mark.parametrize("state", ["closed", "revealed"])
def test_a_closed_question_takes_no_new_answer_but_acknowledges_a_repeated_one(store, state):
    code, teacher, student = busy_room(store)
    store.ask(code, teacher, EYE_FIT, state)
    store.answer(code, student, EYE_FIT, LINE)
    with pytest.raises(NotNowError):
        store.answer(code, student, EYE_FIT, [5.0, 5.0])
    assert [answer.value for answer in store.answers(code)] == [LINE]


def test_asking_again_starts_one_new_round_which_late_answers_cannot_enter(store):
    code, teacher, student = busy_room(store)
    for _ in range(2):
        store.ask(code, teacher, EYE_FIT, "open", again=True)
    with pytest.raises(NotNowError):
        store.answer(code, student, EYE_FIT, [5.0, 5.0], round=1)
    store.answer(code, student, EYE_FIT, [6.0, 6.0], round=2)
    store.ask(code, teacher, "vote", "open", again=True)
    assert [(answer.round, answer.value) for answer in store.answers(code)] == [(1, LINE), (2, [6, 6])]
    assert (store.latest_round(code, EYE_FIT), store.latest_round(code, "vote")) == (2, 1)


def test_answers_wake_the_teacher_but_not_the_class(store):
    code, _ = store.create()
    before = store.rooms([code])[code]
    store.answer(code, store.join(code), EYE_FIT, LINE)
    after = store.rooms([code])[code]
    assert after.revision == before.revision and after.activity > before.activity
    assert (after.joined, store.answered(after)) == (1, 1)


def test_ending_a_room_leaves_nothing_of_it(store):
    busy_room(store)
    other = everything(store)
    code, teacher, _ = busy_room(store)
    store.end(code, teacher)
    assert everything(store) == other


def test_a_room_expires_and_is_then_deleted(store, pass_time):
    code, teacher, _ = busy_room(store)
    pass_time(LIFETIME_SECONDS - 60)
    store.check_teacher(code, teacher)
    pass_time(60)
    assert store.rooms([code]) == {}
    for work in (store.join, store.scene, lambda code: store.check_teacher(code, teacher)):
        with pytest.raises(NoRoomError):
            work(code)
    store.sweep()
    assert everything(store) == []


def successes(work, count):
    def attempt(_):
        with suppress(NotNowError):
            return work()

    with ThreadPoolExecutor(6) as pool:
        return len(list(filter(None, pool.map(attempt, range(count)))))


def test_caps_hold_when_everyone_comes_at_once(store, monkeypatch):
    monkeypatch.setattr(limits, "ROOMS", 4)
    monkeypatch.setattr(limits, "PARTICIPANTS", 7)
    code, _ = store.create()
    assert successes(store.create, 12) == 3
    assert successes(lambda: store.join(code), 18) == 7
    assert store.rooms([code])[code].joined == 7


def test_on_a_full_server_only_old_rooms_that_nobody_joined_give_way(store, monkeypatch, pass_time):
    monkeypatch.setattr(limits, "ROOMS", 2)
    used, unused = busy_room(store)[0], store.create()[0]
    pass_time(UNUSED_SECONDS + 1)
    new = store.create()[0]
    assert store.rooms([used, unused, new]).keys() == {used, new}


def test_on_a_full_server_expired_rooms_give_way(store, monkeypatch, pass_time):
    monkeypatch.setattr(limits, "ROOMS", 1)
    busy_room(store)
    pass_time(LIFETIME_SECONDS)
    store.create()
    assert len(everything(store)) == 1


def test_rounds_are_capped_but_the_last_can_still_be_revealed(store, monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 1)
    code, teacher, _ = busy_room(store)
    for question, state in [(EYE_FIT, "open"), ("vote", "open")]:
        with pytest.raises(NotNowError):
            store.ask(code, teacher, question, state, again=True)
    store.ask(code, teacher, EYE_FIT, "revealed")
    assert store.rooms([code])[code].state == "revealed"
