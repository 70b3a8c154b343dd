//! The modules of Python's that a test may import and that are no student's work.

/// The standard library of Python 3.11.
const STANDARD: &str = "
    __future__ abc aifc argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb binascii bisect
    builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections colorsys compileall
    concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm
    decimal difflib dis distutils doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
    fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip
    hashlib heapq hmac html http imaplib imghdr imp importlib inspect io ipaddress itertools json keyword
    linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msvcrt
    multiprocessing netrc nis nntplib nt ntpath numbers opcode operator optparse os pathlib pdb pickle
    pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile
    pyclbr pydoc pyexpat queue quopri random re readline reprlib resource rlcompleter runpy sched secrets select
    selectors shelve shlex shutil signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 ssl stat
    statistics string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile
    telnetlib tempfile termios textwrap threading time timeit tkinter token tokenize tomllib trace traceback
    tracemalloc tty turtle types typing unicodedata unittest urllib uu uuid venv warnings wave weakref
    webbrowser winreg winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";

/// The libraries that courses often use. Where a module's name is not that of its package, the package follows it.
const LIBRARIES: &str = "
    PIL:pillow bs4:beautifulsoup4 compare50 cv2:opencv-python django flask freezegun gradescope_utils hypothesis
    matplotlib mock networkx nltk nose numpy pandas parameterized pexpect pygame pytest pytest_mock requests scipy
    seaborn sklearn:scikit-learn subprocess32 sympy tensorflow timeout_decorator torch yaml:pyyaml";

/// The module of each of those libraries, with the name of the package that installs it.
pub(crate) fn libraries() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIBRARIES.split_whitespace().map(|entry| entry.split_once(':').unwrap_or((entry, entry)))
}

/// Whether the `module`, which has `/` between its parts, belongs to Python or to one of those libraries.
pub(crate) fn is_library(module: &str) -> bool {
    let top = module.split('/').next().unwrap_or(module);
    STANDARD.split_whitespace().chain(libraries().map(|(name, _)| name)).any(|name| name == top)
}
