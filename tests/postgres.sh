#!/bin/sh
# Runs the site's tests on a throwaway PostgreSQL. Any arguments go to pytest in place of tests/site.
set -eu
cd "$(dirname "$0")/.."
VENV=${VENV:-.venv}

find_binaries() {
    on_path=$(command -v initdb || true)
    for folder in "$(pg_config --bindir 2>/dev/null || true)" "${on_path%/*}" \
        $(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | sort -rV); do
        if [ -x "$folder/initdb" ] && [ -x "$folder/pg_ctl" ]; then
            echo "$folder"
            return
        fi
    done
}

bin=$(find_binaries)
if [ -z "$bin" ]; then
    echo "PostgreSQL is not installed, so the site's tests did not run on it." >&2
    [ -z "${CI:-}" ]
    exit
fi

# PostgreSQL refuses to run as root.
as_owner() {
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

# Under /tmp, since another user may not be able to reach TMPDIR.
work=$(mktemp -d /tmp/formbook-postgres.XXXXXX)
stop() {
    if [ -f "$work/data/postmaster.pid" ]; then
        as_owner "$bin/pg_ctl" stop --silent --pgdata "$work/data" --mode immediate || true
    fi
    rm -rf "$work"
}
trap stop EXIT
trap 'exit 130' HUP INT TERM

# Other users of this machine can reach loopback too.
password=$("$VENV/bin/python" -c 'import secrets; print(secrets.token_hex())')
echo "$password" >"$work/password"
[ "$(id -u)" != 0 ] || chown -R nobody "$work"
port=$("$VENV/bin/python" -c '
import socket
with socket.create_server(("127.0.0.1", 0)) as free:
    print(free.getsockname()[1])')

as_owner "$bin/initdb" --pgdata "$work/data" --username formbook --pwfile "$work/password" \
    --auth scram-sha-256 --encoding UTF8 --locale C --no-sync >/dev/null
as_owner "$bin/pg_ctl" start --silent --wait --pgdata "$work/data" --log "$work/log" \
    -o "-h 127.0.0.1 -p $port -k '' -c fsync=off" || {
    cat "$work/log" >&2
    exit 1
}

[ $# -gt 0 ] || set -- -n auto tests/site
DATABASE_URL="postgresql://formbook:$password@127.0.0.1:$port/postgres" "$VENV/bin/pytest" "$@"
