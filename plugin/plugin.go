// Package plugin holds the words that tell an agent about pith. Its folder is
// also the Claude Code plugin and the Gemini CLI extension, so that they, set-up
// and the hooks all say the same.
package plugin

import _ "embed"

// Guidance is the few lines for an agent's instructions. When they change, the
// wording that was released goes in set-up's formerGuidance.
//
//go:embed guidance.md
var Guidance string

// Skill is the longer account, in the Agent Skills format.
//
//go:embed skills/pith/SKILL.md
var Skill string
