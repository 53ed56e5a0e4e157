# shellcheck shell=bash
# Released checks source this file. What checks share is now in crates/course/shell: see docs/authoring.md.
