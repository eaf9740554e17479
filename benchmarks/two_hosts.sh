#!/usr/bin/env bash
# The simulator on one host and intent_node on another, joined by a slow, lossy link.
# The hosts are network namespaces with no way out. Needs root, iproute2, vde-switch and vde-wirefilter.
#   ./run exec benchmarks/two_hosts.sh [DELAY_MS+JITTER_MS] [LOSS_PERCENT] [SECONDS]
set -euo pipefail
delay=${1:-40+20} loss=${2:-5} seconds=${3:-120}
sensors=fusion_sensors_$$ robot=fusion_robot_$$ link=$(mktemp -d)

clean_up() {
  for host in "$sensors" "$robot"; do
    ip netns pids "$host" | xargs -r kill -KILL
    ip netns delete "$host"
  done
  rm -rf "$link"
}
trap clean_up EXIT

add_host() {
  ip netns add "$1"
  ip -n "$1" tuntap add wire mode tap
  ip -n "$1" address add "$2/24" dev wire
  ip -n "$1" link set wire up
  ip -n "$1" link set lo up
}

# A /dev/shm of its own stops DDS from going round the link through shared memory.
on() {
  ROS_STATIC_PEERS='192.0.2.1;192.0.2.2' ip netns exec "$1" \
    sh -c 'mount -t tmpfs tmpfs /dev/shm && exec "$@"' - "${@:2}"
}

add_host "$sensors" 192.0.2.1
add_host "$robot" 192.0.2.2
ip netns exec "$sensors" vde_switch --daemon --hub --tap wire --sock "$link/hub"
ip netns exec "$robot" setsid -f sh -c \
  "sleep infinity | wirefilter -v '$link/hub:tap://wire' -d '$delay' -l '$loss'" &>/dev/null

on "$robot" intent_node &>/dev/null &
disown
on "$sensors" sh -c "(sleep 3; exec sim_node) >/dev/null 2>&1 & exec fusion monitor --duration '$seconds'"
echo "Packets that reached the robot: $(on "$robot" cat /sys/class/net/wire/statistics/rx_packets)"
