import threading
from concurrent.futures import ThreadPoolExecutor

from sevwatch.monitor.arrival import Reader

BREACH = "We have a security breach in progress."


def test_a_page_does_not_wait_for_an_import_to_be_read_and_the_clock_does(timeline, monkeypatch):
    reading, go_on, read = threading.Event(), threading.Event(), Reader.read

    def slowly(reader, event):
        if event.ticket_id == "imported":
            reading.set()
            go_on.wait(60)
        return read(reader, event)

    monkeypatch.setattr(Reader, "read", slowly)
    began = timeline.at("03:00").wall
    imported = timeline.ticket("imported").event("ticket.classified", severity="P3", body="Hello.")
    with ThreadPoolExecutor() as pool:
        importing = pool.submit(timeline.send, imported)
        reading.wait(60)
        try:
            timeline.at("03:07").ticket("new").classified("P3", body=BREACH)

            assert timeline.only("critical_underclassified").ticket_id == "new"
            assert timeline.deployment.now() == began
        finally:
            go_on.set()

    assert importing.result() == ["accepted"]
