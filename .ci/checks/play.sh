#!/usr/bin/env bash
# Plays through a real terminal, and checks that the terminal is given back however the game ends.
# The commands typed into the terminal are expanded there.
# shellcheck disable=SC2016
set -euo pipefail
source .ci/lib.sh

need_program tmux tmux
folder=$(mktemp -d)
export LC_ALL=C.UTF-8
unset NO_COLOR

terminal() { tmux -u -f /dev/null -S "$folder/socket" "$@"; }
trap 'terminal kill-server 2> /dev/null || true; rm -rf "$folder"' EXIT
keys() { terminal send-keys "$@"; }
screen_has() { terminal capture-pane -p "${@:2}" | grep -F -- "$1" > /dev/null; }
is_gone() { ! ps -o stat= -p "$1" | grep -v Z > /dev/null; }

# Waits until a command succeeds.
await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.1
    done
    echo "never true: $*" >&2
    terminal capture-pane -p >&2
    exit 1
}

# Starts a game on a level's text, and notes the game's process id.
start() {
    printf '%s\n' "$1" > "$folder/level.txt"
    keys "clear; ${2:-} sh -c 'echo \$\$ > pid; exec \"\$KEYGRID\" play -r dungeon level.txt'" Enter
    await screen_has "Reach an exit"
}

# The game ended with this code, and left the screen, the cursor and the tty's modes as they were.
restored() {
    await is_gone "$(cat "$folder/pid")"
    keys 'echo "code $?, modes $(stty -g | cmp - modes && echo kept)"' Enter
    await screen_has "code $1, modes kept"
    [[ $(terminal display-message -p '#{alternate_on} #{cursor_flag}') == "0 1" ]]
}

terminal new-session -d -x 80 -y 24 -c "$folder" "bash --norc"
keys "stty -g > modes" Enter

start 'a.@>.A!'
await screen_has '[38;5;' -e
keys Right Right
await screen_has "can no longer be won"
keys Right
await screen_has "needs \`a\`"
keys u h
await screen_has "Hint: go left"
keys Enter Left Left Right Right Right Right Right Right
await screen_has "You won in 10 moves"
keys r
await screen_has "0 moves"
keys q
restored 0

start "@$(printf '.%.0s' {1..150})!" NO_COLOR=1
if screen_has '!' || screen_has '38;5;' -e; then
    echo "the far exit is in view, or NO_COLOR is ignored" >&2
    exit 1
fi
keys -N 149 Right
await screen_has '@   !'
terminal resize-window -x 3 -y 2
terminal resize-window -x 80 -y 24
await screen_has "149 moves"
keys C-c
restored 0

for signal in TERM INT HUP; do
    start '@.!'
    kill "-$signal" "$(cat "$folder/pid")"
    restored 130
done

start '@.!'
terminal kill-server
await is_gone "$(cat "$folder/pid")"
echo "play: ok"
