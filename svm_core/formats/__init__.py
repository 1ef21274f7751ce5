"""Files in and out. None of them is ever run or unpickled."""
