import VaultCrypto
import VaultText

/// The readers that `env` writes for. A value comes back from its reader exactly, or is refused.
package enum EnvironmentFormat: String, CaseIterable, Sendable {
    case sh, fish, dotenv, docker, systemd, json, k8s, github, fly

    /// The text for the reader; for `github`, what goes into `$GITHUB_ENV`. Only the shells can clear a variable.
    package func render(_ variables: [Variable], secretName: String = "vault") throws(EnvironmentError) -> Bytes {
        var output = try opening(variables, secretName: secretName)
        var pairs: [(key: String, value: JSON)] = []
        var total = 0
        for variable in variables {
            guard let value = variable.value else { continue }
            let name = variable.name
            total += value.count
            do throws(Unfitness) {
                if self != .json, self != .k8s, let reason = variable.unfitnessForEnvironment { throw reason }
                guard takes(name: name) else { throw .variableName(name) }
                guard !keepsForItself(name) else { throw .ownVariable(name) }
                switch self {
                case .sh: output += "export \(name)=".utf8 + ShellQuoting.quote(value) + [.lineFeed]
                case .fish: output += "set -gx \(name) ".utf8 + Quoting.fish(value) + [.lineFeed]
                case .dotenv: output += "\(name)=".utf8 + (try Quoting.dotenv(value)) + [.lineFeed]
                case .docker: output += try Quoting.dockerLine(name, value) + [.lineFeed]
                case .systemd: output += "\(name)=".utf8 + (try Quoting.systemd(value)) + [.lineFeed]
                case .fly: output += try Quoting.flyLine(name, value) + [.lineFeed]
                case .github: output += try GitHubActions.assignment(name, value)
                case .json: pairs.append((name, .string(try Quoting.text(value))))
                case .k8s:
                    guard total <= 1 << 20 else { throw .tooLarge(limit: "1 MiB a Secret") }
                    // Quoted, since YAML reads a bare NO or NULL as something else than text.
                    output += "  \"\(name)\": \"\(Base64.encode(value))\"\n".utf8
                }
            } catch {
                throw .unfit(origin: variable.origin, target: "the \(rawValue) format", error)
            }
        }
        return self == .json ? JSON.object(pairs).pretty : output
    }

    private func opening(_ variables: [Variable], secretName: String) throws(EnvironmentError) -> Bytes {
        // An inherited name can be anything, and only a plain one is safe in a line of shell.
        let cleared = variables.filter { $0.value == nil && VariableName.isValid($0.name) }.map(\.name)
        switch self {
        case .sh: return Bytes(cleared.map { "unset \($0)\n" }.joined().utf8)
        case .fish: return Bytes(cleared.map { "set -e -g \($0); or true\n" }.joined().utf8)
        case .k8s:
            guard Self.isKubernetesName(secretName) else { throw .badSecretName }
            return Bytes(
                "apiVersion: v1\nkind: Secret\nmetadata:\n  name: \"\(secretName)\"\ntype: Opaque\ndata:\n".utf8)
        default: return []
        }
    }

    private static func isKubernetesName(_ name: String) -> Bool {
        let dash = UInt8(ascii: "-")
        let labels = name.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false)
        return name.utf8.count <= 253
            && labels.allSatisfy { label in
                !label.isEmpty && label.first != dash && label.last != dash
                    && label.allSatisfy { $0.isASCIILowercase || $0.isASCIIDigit || $0 == dash }
            }
    }

    /// An env file or a project can name a variable `a.b`, which a line of shell cannot.
    private func takes(name: String) -> Bool {
        switch self {
        case .json, .docker: true
        case .sh, .fish, .systemd: VariableName.isValid(name)
        case .dotenv, .k8s, .github, .fly: name.utf8.allSatisfy { $0.isASCIIAlphanumeric || "_.-".utf8.contains($0) }
        }
    }

    /// Bash refuses some of its variables, and evaluates others as arithmetic, which can run a command.
    private func keepsForItself(_ name: String) -> Bool {
        switch self {
        case .sh:
            [
                "_", "BASHOPTS", "BASHPID", "BASH_VERSINFO", "EPOCHREALTIME", "EPOCHSECONDS", "EUID", "FUNCNAME",
                "GROUPS", "HISTCMD", "LINENO", "MAILCHECK", "OPTIND", "PPID", "RANDOM", "SECONDS", "SHELLOPTS",
                "SRANDOM", "UID",
            ].contains(name)
        case .fish:
            [
                "_", "FISH_VERSION", "PWD", "SHLVL", "fish_pid", "history", "hostname", "pipestatus", "status", "umask",
                "version",
            ].contains(name)
        case .github: GitHubActions.keepsForItself(name)
        default: false
        }
    }
}
