import VaultCore
import VaultSystem

/// A page of `vault help` that is not about one command. The reference and the man page have each as a section.
struct HelpTopic {
    /// The word after `vault help`.
    let name: String
    let title: String
    /// Its line in `vault --help`.
    let summary: String
    let blocks: [Manual.Block]

    static var all: [HelpTopic] { [projectFile, variables, exitCodes, limits, json] }

    private static var variables: HelpTopic {
        let rows = [
            ("VAULT_FILE", "The vault. Default: the nearest secrets.vault, then ~/.local/share/vault/default.vault"),
            ("VAULT_KEY", "A secret key, or an SSH key. Of this and the next four, the first that is set is used"),
            ("VAULT_KEY_FILE", "A file that holds the key"),
            ("VAULT_KEY_COMMAND", "A shell command that prints the key"),
            ("VAULT_PASSPHRASE", "The vault's passphrase, or a locked key's"),
            ("VAULT_PASSPHRASE_FILE", "A file that holds it. With none set: the agent, ~/.config/vault/key, a prompt"),
            ("VAULT_NEW_PASSPHRASE", "The passphrase to set, for passwd, member add, keygen and key keep"),
            ("VAULT_PROTECT_PASSPHRASE", "The passphrase of protected entries"),
            ("VAULT_GIT", "With off, write without asking git about merges and removed members"),
            ("VAULT_ID", "Trust the vault with this id or pin for one command, and refuse any other"),
            ("VAULT_ENV", "The environment of vault.yaml that run and env use without -e"),
            ("NO_COLOR", "Print no colours"),
        ]
        return HelpTopic(
            name: "variables", title: "Environment", summary: "The environment variables that choose the vault and key",
            blocks: [.definitions(titles: ("Variable", "Meaning"), rows)])
    }

    private static var exitCodes: HelpTopic {
        let rows = ExitStatus.meanings.map { (String($0.status.rawValue), $0.meaning) }
        return HelpTopic(
            name: "exit-codes", title: "Exit status", summary: "What each exit status means",
            blocks: [.definitions(titles: ("Status", "Meaning"), rows)])
    }

    private static var limits: HelpTopic {
        let rules = Limit.allCases.map(\.rule) + ["a hidden prompt takes at most \(Terminal.lineLimit >> 10) KiB"]
        return HelpTopic(
            name: "limits", title: "Limits", summary: "How large things may be",
            blocks: [.paragraphs("Input past a limit exits 8:\n\(rules.joined(separator: ";\n")).")])
    }

    private static var json: HelpTopic {
        let rows = [
            ("ls, find", "[{name, kind, fields, version, updated, author, owner, tags, note, expires, MARKS}]"),
            ("ls -e", "[{variable, source, reference, line, secret, hides, value, missing, environment}]"),
            ("diff", "[{name, status}]"),
            ("check", "[{environment, name, path, line, problem}]"),
            ("show", "One such object, with the visible fields as values"),
            ("history", "[{version, time, author, change, fields, current, removed, MARKS}]"),
            ("status", "{path, id, unlocked, agent, key, member, role, only, project, environments, vaults: [HELD]}"),
            ("otp", "{code, secondsLeft}"),
            ("audit", "[{name, finding, detail, owner, local}]"),
            ("scan", "[{path, line, name, field, current}]"),
            ("import", "{format, dryRun, added, replaced, unchanged, skipped}; a dry run adds entries"),
            ("sync", "{pulled, pushed, changed, revision}"),
            ("r2 temp", "{accessKeyId, secretAccessKey, sessionToken, expiration}"),
        ]
        return HelpTopic(
            name: "json", title: "JSON output", summary: "The keys that --json prints",
            blocks: [
                .definitions(titles: ("Command", "Keys"), rows),
                .paragraphs(
                    """
                    MARKS are the booleans local, protected, exposed and conflict.
                    HELD is {path, id, secondsLeft, renewedByUse}.
                    """),
            ])
    }
}
