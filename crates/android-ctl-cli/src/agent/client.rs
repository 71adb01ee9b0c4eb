//! Where each MCP client keeps its list of servers.

use std::path::{Path, PathBuf};

use android_ctl_core::{Code, Error, Result};
use clap::{ValueEnum, builder::PossibleValue};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    VsCode,
    Codex,
    Devin,
    Windsurf,
    Generic,
}

impl ValueEnum for Client {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::ClaudeCode,
            Self::ClaudeDesktop,
            Self::Cursor,
            Self::VsCode,
            Self::Codex,
            Self::Devin,
            Self::Windsurf,
            Self::Generic,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::ClaudeCode => "claude-code",
            Self::ClaudeDesktop => "claude-desktop",
            Self::Cursor => "cursor",
            Self::VsCode => "vscode",
            Self::Codex => "codex",
            Self::Devin => "devin",
            Self::Windsurf => "windsurf",
            Self::Generic => "generic",
        }))
    }
}

/// Windows gives an app from an MSIX package a folder of its own in place of `%APPDATA%`.
fn packaged_claude(local_data: PathBuf) -> Option<PathBuf> {
    let packages = std::fs::read_dir(local_data.join("Packages")).ok()?.flatten();
    let own = packages.filter(|package| package.file_name().to_string_lossy().starts_with("Claude_"));
    own.map(|package| package.path().join("LocalCache").join("Roaming")).find(|folder| folder.join("Claude").is_dir())
}

impl Client {
    /// The project's own file, where the client reads one.
    pub(super) fn file(self, project: &Path) -> Result<Option<PathBuf>> {
        let (folder, names): (_, &[&str]) = match self {
            Self::ClaudeCode => (Some(project.to_owned()), &[".mcp.json"]),
            Self::Cursor => (Some(project.to_owned()), &[".cursor", "mcp.json"]),
            Self::VsCode => (Some(project.to_owned()), &[".vscode", "mcp.json"]),
            Self::Codex => (Some(project.to_owned()), &[".codex", "config.toml"]),
            Self::Devin => (Some(project.to_owned()), &[".devin", "mcp_config.json"]),
            Self::ClaudeDesktop => (
                dirs::data_local_dir().and_then(packaged_claude).or_else(dirs::config_dir),
                &["Claude", "claude_desktop_config.json"],
            ),
            Self::Windsurf => (dirs::home_dir(), &[".codeium", "windsurf", "mcp_config.json"]),
            Self::Generic => return Ok(None),
        };
        let no_home = || Error::new(Code::Io, "this user has no home folder").with_hint("name the file with --file");
        let mut path = folder.ok_or_else(no_home)?;
        path.extend(names);
        Ok(Some(path))
    }

    pub(super) fn has_a_file_in_the_project(self) -> bool {
        matches!(self, Self::ClaudeCode | Self::Cursor | Self::VsCode | Self::Codex | Self::Devin)
    }

    pub(super) fn key(self) -> &'static str {
        match self {
            Self::VsCode => "servers",
            Self::Codex => "mcp_servers",
            _ => "mcpServers",
        }
    }

    pub(super) fn next_step(self) -> &'static str {
        match self {
            Self::Codex => "restart Codex; it reads this file only in a project that you trust",
            Self::Windsurf => "restart the client; only Cascade reads this file, so for Devin's agent set up `devin`",
            _ => "restart the client, and approve the new server if it asks",
        }
    }
}
