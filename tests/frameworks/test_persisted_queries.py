"""Apollo sends a query's hash alone. If the server does not know it, the client sends the request again in full."""

from tests.frameworks.club import FIRST, SECOND, THIRD

# The query for the list, and the mutation.
BOTH_QUERIES = 2


def test_a_member_is_stored_once_whether_or_not_the_server_knows_the_hash(club):
    results = [club.add("apollo-persisted", name) for name in (FIRST, SECOND)]
    assert [result.status for result in results] == ["done", "done"], [result.error for result in results]
    assert (club.changes, club.query_misses) == ([f"create {FIRST}", f"create {SECOND}"], BOTH_QUERIES)

    club.release()
    result = club.add("apollo-persisted", THIRD)
    assert (result.status, club.changes, club.query_misses) == ("done", [f"create {THIRD}"], BOTH_QUERIES), result.error


def test_the_hash_of_another_mutation_changes_nothing(club):
    club.learn("apollo-persisted")
    club.release(operation="remove")
    result = club.add("apollo-persisted", SECOND)
    assert (result.status, club.changes) == ("failed", [])
