"""The board: a Scene, the tools that edit it, and the frames that show its model."""
