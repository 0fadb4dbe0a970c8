"""System calls by name, with their numbers on x86-64 and on 64-bit Arm."""

ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
"""The column of the tables below, and the kernel's audit code."""

HARMLESS = """
    read:0:63 write:1:64 close:3:57 stat:4: fstat:5:80 lstat:6: newfstatat:262:79 statx:332:291 statfs:137:43
    fstatfs:138:44 poll:7: ppoll:271:73 select:23: pselect6:270:72 lseek:8:62 pread64:17:67 pwrite64:18:68
    readv:19:65 writev:20:66 preadv:295:69 pwritev:296:70 access:21: faccessat:269:48 faccessat2:439:439 pipe:22:
    pipe2:293:59 dup:32:23 dup2:33: dup3:292:24 sendfile:40:71 fsync:74:82 fdatasync:75:83 ftruncate:77:46
    getdents:78: getdents64:217:61 getcwd:79:17 chdir:80:49 fchdir:81:50 rename:82: renameat:264:38
    renameat2:316:276 mkdir:83: mkdirat:258:34 rmdir:84: creat:85: link:86: linkat:265:37 unlink:87: unlinkat:263:35
    symlink:88: symlinkat:266:36 readlink:89: readlinkat:267:78 umask:95:166 fadvise64:221:223 mprotect:10:226
    munmap:11:215 brk:12:214 mremap:25:216 msync:26:227 madvise:28:233 membarrier:324:283 rt_sigaction:13:134
    rt_sigprocmask:14:135 rt_sigreturn:15:139 rt_sigpending:127:136 rt_sigtimedwait:128:137 rt_sigsuspend:130:133
    sigaltstack:131:132 restart_syscall:219:128 pause:34: nanosleep:35:101 clock_nanosleep:230:115 getitimer:36:102
    setitimer:38:103 alarm:37: clock_gettime:228:113 clock_getres:229:114 gettimeofday:96:169 time:201:
    times:100:153 timerfd_create:283:85 timerfd_settime:286:86 timerfd_gettime:287:87 getpid:39:172 getppid:110:173
    gettid:186:178 getpgrp:111: getuid:102:174 geteuid:107:175 getgid:104:176 getegid:108:177 getgroups:115:158
    getresuid:118:148 getresgid:120:150 capget:125:90 getrlimit:97:163 setrlimit:160:164 getrusage:98:165
    uname:63:160 sysinfo:99:179 getcpu:309:168 getrandom:318:278 sched_yield:24:124 sched_getaffinity:204:123
    sched_getparam:143:121 sched_getscheduler:145:120 sched_get_priority_max:146:125 sched_get_priority_min:147:126
    execve:59:221 exit:60:93 exit_group:231:94 wait4:61:260 waitid:247:95 arch_prctl:158: futex:202:98
    set_tid_address:218:96 set_robust_list:273:99 rseq:334:293 epoll_create:213: epoll_create1:291:20
    epoll_ctl:233:21 epoll_wait:232: epoll_pwait:281:22 eventfd:284: eventfd2:290:19 sendto:44:206 recvfrom:45:207
    sendmsg:46:211 recvmsg:47:212 shutdown:48:210 getsockname:51:204 getsockopt:55:209 close_range:436:436
"""
"""They act on the job itself, or on paths, which the sandbox guards."""

IGNORED = """
    chmod:90: fchmod:91:52 fchmodat:268:53 fchmodat2:452:452 chown:92: fchown:93:55 lchown:94: fchownat:260:54
    utime:132: utimes:235: futimesat:261: utimensat:280:88
"""
"""Landlock lets these change any file of the user's, and linkers fail if they are refused."""

UNSUPPORTED = "getxattr:191:8 lgetxattr:192:9 fgetxattr:193:10 listxattr:194:11 llistxattr:195:12 flistxattr:196:13"
"""Programs expect that some file systems lack these."""

GUARDED = """
    open:2: openat:257:56 mmap:9:222 ioctl:16:29 fcntl:72:25 prctl:157:167 prlimit64:302:261 socket:41:198
    socketpair:53:199 clone:56:220 fork:57: vfork:58: kill:62:129 tgkill:234:131 tkill:200:130 setsid:112:157
    setpgid:109:154 truncate:76:45 seccomp:317:277 capset:126:91
"""
"""Each has a rule of its own."""


def numbers(table: str, machine: str) -> dict[str, int]:
    column = ARCHITECTURES[machine][0]
    rows = (entry.split(":") for entry in table.split())
    return {name: int(columns[column]) for name, *columns in rows if columns[column]}
