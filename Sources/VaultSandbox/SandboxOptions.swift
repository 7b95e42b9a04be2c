import VaultBroker
import VaultRemote
import VaultSystem
import VaultText

/// What widens a sandbox. It comes from the command line alone, since the command could change a file for the next run.
package struct SandboxOptions: Sendable {
    package var readable: [String] = []
    package var writable: [String] = []
    package var log: String?
    package var scope: Grant.Permission = .objectReadOnly
    package var prefixes: [String] = []
    /// When the broker stops signing for credential sets.
    package var expiry: Timestamp?
    let passed: [String]
    let rules: [HostRule]

    package init(passing passed: [String], allowing hosts: [String]) throws(SandboxError) {
        if let key = passed.first(where: KeyVariable.opensVault(named:)) { throw .opensVault(variable: key) }
        self.passed = passed
        rules = try hosts.map { text throws(SandboxError) in
            guard let rule = HostRule(text) else { throw .badHost }
            if rule.isForwarded, rule.target.port < 1024 { throw .privilegedPort(rule.target.port) }
            return rule
        }
    }

    /// All of the parent's `NAME=value` items that may reach the command, directly or through an env file.
    package func admitted(of inherited: Variables) -> [Bytes] {
        inherited.itemsWithoutKeys.filter { item in
            let name = String(decoding: item.prefix { $0 != .equalsSign }, as: UTF8.self)
            return Self.isHarmless(name) || passed.contains(name)
        }
    }

    /// The inherited variables that say how to behave, and never who one is to a server.
    private static func isHarmless(_ name: String) -> Bool {
        switch name {
        case "PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "COLORTERM", "TERM_PROGRAM", "COLUMNS", "LINES",
            "LANG",
            "LANGUAGE", "LC_ALL", "LC_COLLATE", "LC_CTYPE", "LC_MESSAGES", "LC_MONETARY", "LC_NUMERIC", "LC_TIME", "TZ",
            "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CI", "EDITOR", "VISUAL", "PAGER", "GIT_AUTHOR_NAME",
            "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL":
            true
        default: false
        }
    }
}
