"""A document that only its uploader sees."""

import httpx2

from room import frames
from room.routes import ENDPOINTS

NAME, QUOTE = "Zanzibar offer.txt", "The walkaway price is 7,731 thousand."
QUESTION = "What is the walkaway price?"


async def answer(seat):
    run = (await seat.do("ask", text=QUESTION)).run
    await seat.sees(
        frames.Events, lambda f: any(e.type == "run_ended" and e.run == run for e in f.events)
    )
    return await seat.client.run(run)


async def all_that_can_be_read(seat, but=(), **ids):
    client = seat.client
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {client.token}"}) as http:
        paths = [each.path for each in ENDPOINTS if each.method == "GET"]
        fill = dict.fromkeys(("run", "document"), "") | ids | {"room": client.room}
        answers = [await http.get(client.url + path.format_map(fill)) for path in paths]
    sent = (repr(frame) for frame in seat.frames if not isinstance(frame, but))
    return " ".join([*(each.text for each in answers), *sent])


async def test_nobody_else_learns_of_it_and_the_agent_quotes_it_only_once_it_is_shared(table):
    ana, ben, bot, _ = table
    await ana.client.add_document("Notes.txt", b"The office has two floors.")
    id_ = (await ben.client.add_document(NAME, QUOTE.encode(), private=True)).document.id
    run = await answer(ben)
    assert run.citations == []

    evidence = [{"document": id_, "quote": QUOTE}]
    assert (await ben.write(options={"evidence": evidence}, A1=1)).reason == "bad_evidence"
    assert (await ben.do("say", text="See", attachments=[id_])).reason == "not_found"
    for type_ in ("share_private_document", "remove_private_document", "remove_document"):
        assert (await ana.do(type_, document=id_)).reason == "not_found"
    for seat in (ana, ben, bot):
        seen = await all_that_can_be_read(seat, run=run.id, document=id_)
        assert ("Zanzibar" in seen, "7,731" in seen) == (seat is ben, seat is ben)

    assert (await ben.do("share_private_document", document=id_)).ok
    assert await ben.client.private_documents() == []
    assert [each.document for each in (await answer(ana)).citations] == [NAME]


async def test_a_resent_one_is_kept_once_and_can_be_removed(table):
    ben = table.ben
    for _ in range(2):
        await ben.client.add_document(NAME, QUOTE.encode(), private=True)
    [kept] = await ben.client.private_documents()
    assert (await ben.do("remove_private_document", document=kept.id)).ok
    assert "Zanzibar" not in await all_that_can_be_read(ben, but=frames.Progress, document=kept.id)
