<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="a.sh" tests="1" failures="0" errors="0">
    <testcase name="a.sh" status="run" duration="0" time="0"></testcase>
      <system-out>
Generated test.log (if the file is not UTF-8, then this may be unreadable):
<![CDATA[exec ${PAGER:-/usr/bin/less} "$0" || exit 1
Executing tests from //:a
-----------------------------------------------------------------------------
1798909452.746136874: src/main/tools/linux-sandbox.cc:152: calling pipe(2)...
1798909452.746181969: src/main/tools/linux-sandbox.cc:171: calling clone(2)...
1798909452.746622285: src/main/tools/linux-sandbox.cc:180: linux-sandbox-pid1 has PID 24483
1798909452.746684101: src/main/tools/linux-sandbox-pid1.cc:447: Pid1Main started
1798909452.746879307: src/main/tools/linux-sandbox-pid1.cc:189: working dir: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__
1798909452.746900877: src/main/tools/linux-sandbox-pid1.cc:213: bind mount: /cache/7e110b682a8bda1bfcb6bfca0b204e51 -> /cache/7e110b682a8bda1bfcb6bfca0b204e51
1798909452.746911547: src/main/tools/linux-sandbox-pid1.cc:213: bind mount: /src -> /src
1798909452.746921937: src/main/tools/linux-sandbox-pid1.cc:221: writable: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__
1798909452.746930693: src/main/tools/linux-sandbox-pid1.cc:221: writable: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__/_tmp/19916ae7a699e956d17cf7b35ab52ad5
1798909452.746942135: src/main/tools/linux-sandbox-pid1.cc:221: writable: /tmp
1798909452.747646505: src/main/tools/linux-sandbox.cc:197: done manipulating pipes
1798909452.747705816: src/main/tools/linux-sandbox-pid1.cc:221: writable: /dev/shm
1798909452.747818908: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /
1798909452.747827916: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /mnt/sandboxing/model_tools_env/v1/python
1798909452.747834959: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /proc
1798909452.747839527: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys
1798909452.747843975: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup
1798909452.747850788: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/cpu
1798909452.747857701: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/cpuacct
1798909452.747863943: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/cpuset
1798909452.747869954: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/memory
1798909452.747875545: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/devices
1798909452.747881345: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/freezer
1798909452.747887367: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/blkio
1798909452.747893338: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/pids
1798909452.747900331: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/systemd
1798909452.747906523: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /sys/fs/cgroup/unified
1798909452.747913025: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /dev
1798909452.747941529: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /dev/shm
1798909452.747946828: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /dev/shm
1798909452.747951367: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /dev/pts
1798909452.747988907: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /dev/pts
1798909452.747998996: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__
1798909452.748008735: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /cache/7e110b682a8bda1bfcb6bfca0b204e51
1798909452.748014355: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /src
1798909452.748020998: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__
1798909452.748054650: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__/_tmp/19916ae7a699e956d17cf7b35ab52ad5
1798909452.748062004: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /tmp
1798909452.748075440: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__
1798909452.748080770: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /cache/7e110b682a8bda1bfcb6bfca0b204e51
1798909452.748085679: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__
1798909452.748090898: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /cache/7e110b682a8bda1bfcb6bfca0b204e51/sandbox/linux-sandbox/5/execroot/__main__/_tmp/19916ae7a699e956d17cf7b35ab52ad5
1798909452.748099815: src/main/tools/linux-sandbox-pid1.cc:291: remount ro: /src
1798909452.748104454: src/main/tools/linux-sandbox-pid1.cc:291: remount rw: /dev/shm
1798909452.748151843: src/main/tools/linux-sandbox-pid1.cc:376: calling fork...
1798909452.748339905: src/main/tools/linux-sandbox-pid1.cc:406: child started with PID 2
1798909452.770342413: src/main/tools/linux-sandbox-pid1.cc:423: wait returned pid=14, status=0x09
1798909452.774586501: src/main/tools/linux-sandbox-pid1.cc:423: wait returned pid=2, status=0x00
1798909452.774599165: src/main/tools/linux-sandbox-pid1.cc:441: child exited normally with code 0
1798909452.774993114: src/main/tools/linux-sandbox.cc:233: child exited normally with code 0]]>
      </system-out>
    </testsuite>
</testsuites>
