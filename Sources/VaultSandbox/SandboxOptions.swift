import VaultBroker
import VaultRemote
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
        if let key = passed.first(where: { KeyVariable.opensVault($0.utf8) }) { throw .opensVault(variable: key) }
        self.passed = passed
        rules = try hosts.map { text throws(SandboxError) in
            guard let rule = HostRule(text) else { throw .badHost }
            if rule.isForwarded, rule.target.port < 1024 { throw .privilegedPort(rule.target.port) }
            return rule
        }
    }
}
