"""The main window: contents, the demo page, the timeline, presenting and export."""
