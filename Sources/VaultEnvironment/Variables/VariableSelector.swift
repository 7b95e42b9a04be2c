import VaultCore
import VaultText

/// What an argument of `run` or `env` picks.
package enum VariableSelector: Equatable, Sendable {
    case entries(EntrySelector)
    case assignment(variable: String, reference: String)

    package init(_ text: String) throws {
        if let equals = text.utf8.firstIndex(of: .equalsSign),
            case let variable = String(decoding: text.utf8[..<equals], as: UTF8.self), VariableName.isValid(variable)
        {
            let reference = Bytes(text.utf8[equals...].dropFirst())
            let plain = ReferenceURL.reference(in: reference) ?? String(decoding: reference, as: UTF8.self)
            self = .assignment(variable: variable, reference: plain)
        } else {
            self = .entries(try EntrySelector(text))
        }
    }
}

/// `vault://REFERENCE`, as env files and templates write a reference.
package enum ReferenceURL {
    package static let scheme = "vault://"

    package static func reference(in value: some Collection<UInt8>) -> String? {
        value.starts(with: scheme.utf8) ? String(decoding: value.dropFirst(scheme.utf8.count), as: UTF8.self) : nil
    }
}

package enum VariableName {
    /// Whether every shell takes the name.
    package static func isValid(_ name: String) -> Bool {
        name.utf8.first?.isASCIIDigit == false
            && name.utf8.allSatisfy { $0.isASCIIAlphanumeric || $0 == UInt8(ascii: "_") }
    }

    /// With `_` for each character that is no letter or digit, and before a leading digit.
    package static func derived(from stem: String, field: String, keepingCase: Bool) -> String {
        var name = Bytes()
        for byte in (field == "value" ? stem : stem + "_" + field).utf8 where !UTF8.isContinuation(byte) {
            if name.isEmpty, byte.isASCIIDigit { name.append(UInt8(ascii: "_")) }
            name.append(byte.isASCIIAlphanumeric ? byte : UInt8(ascii: "_"))
        }
        if !keepingCase { name = name.map { $0.isASCIILowercase ? $0 - 0x20 : $0 } }
        return String(decoding: name, as: UTF8.self)
    }

    /// Whether the variable decides what code runs, or which vault opens. Whoever may write to a shared vault must
    /// not gain that by adding an entry to a folder that others select.
    package static func isReserved(_ name: String) -> Bool {
        switch name {
        case "PATH", "BASH_ENV", "GCONV_PATH", "IFS", "PROMPT_COMMAND", "PS0", "PS1", "PS2", "PS4", "VAULT_FILE",
            "VAULT_ID":
            true
        default:
            name.utf8.starts(with: "LD_".utf8) || name.utf8.starts(with: "DYLD_".utf8)
                || KeyVariable.opensVault(named: name)
        }
    }

    /// The same in zsh and fish, whose names are in lower case. Only `--keep-case` and a project keep such a name.
    package static func isReservedByShells(_ name: String) -> Bool {
        switch name {
        case "path", "fpath", "module_path", "fish_user_paths", "fish_function_path": true
        default: false
        }
    }
}
