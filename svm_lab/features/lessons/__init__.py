"""The course. Its lessons are folders under course/; docs/lessons.md says how to add one."""
