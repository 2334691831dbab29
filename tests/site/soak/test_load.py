"""Sixteen clients write to two servers while others read."""

import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest

from tests.site.soak.clients import Writer, assert_has_just_these
from tests.site.soak.conftest import IS_FULL, assert_sound, ratings_at, replay_of_export

WRITERS, READERS = 16, 4
WRITES = 10_000 if IS_FULL else 160
PAGES = ("/", "/results", "/players/3", "/head-to-head?a=1&b=2", "/matches/1", "/api/v1/ratings")


def test_every_write_is_there_once_and_seen_at_once(site, tmp_path):
    servers, done = site.serve(2), Event()
    writers = [Writer(number, servers, site.bearer) for number in range(WRITERS)]

    def write(writer):
        for _ in range(WRITES // WRITERS):
            writer.write()

    def read(seed):
        random, pages = Random(seed), 0
        while not done.wait(0.05):
            random.choice(servers).get(random.choice(PAGES))
            pages += 1
        return pages

    began = time.monotonic()
    with ThreadPoolExecutor(WRITERS + READERS) as pool:
        reading = pool.map(read, range(READERS))
        try:
            list(pool.map(write, writers))
        finally:
            done.set()
        print(f"{WRITES:,} writes, {sum(reading):,} pages, {time.monotonic() - began:.0f} s")

    expected = replay_of_export(site, tmp_path / "export")
    for server in servers:
        assert_has_just_these(site, server, writers)
        assert ratings_at(server) == pytest.approx(expected)
    assert_sound(site)
