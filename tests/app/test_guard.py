import asyncio

from starlette.responses import Response

from chimap.app.guard import Guard


def answer(guard, token):
    sent = []

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "headers": [(b"host", b"127.0.0.1:8000")], "query_string": f"token={token}".encode()}
    asyncio.run(guard(scope, None, send))
    return sent[0]["status"], dict(sent[0]["headers"]).get(b"location")


def test_the_browsers_ticket_gives_the_token_only_once():
    guard = Guard(Response(), 8000)
    ticket = guard.ticket
    assert answer(guard, ticket) == (303, f"/?token={guard.token}".encode())
    assert answer(guard, ticket) == (403, None)
    assert answer(guard, guard.token) == (200, None)
