"""Versioned prompt templates, a file each, and their loader."""

from .loading import Kind, Prompt, PromptError, load_prompt, parse_prompt

__all__ = ["Kind", "Prompt", "PromptError", "load_prompt", "parse_prompt"]
