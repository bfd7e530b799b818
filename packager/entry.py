"""What the packaged app runs."""

import os
import sys
import threading

from nndgui.association import NO_CONSOLE, associate
from nndgui.cli import COMMANDS, main

if sys.platform == "linux":  # a browser or file manager that we start must not load our libraries
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")

words = [word for word in sys.argv[1:] if word != NO_CONSOLE]
if not {*words} & {*COMMANDS, "-h", "--help", "--version"}:
    threading.Thread(target=associate).start()
sys.exit(main(words, console=NO_CONSOLE not in sys.argv))
