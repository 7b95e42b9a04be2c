/// Why text that looks like an SSH key gives no key.
package enum SSHKeyFault: Equatable, Sendable {
    case otherType(SSHKeyType)
    /// PEM, PKCS #8, PuTTY's or RFC 4716.
    case otherFormat
    case damaged
    case severalKeys(count: Int)
    /// A line of a list, counted from 1, that does not start with a key.
    case strayLine(Int)
}

/// The types of SSH key that cannot be a member.
package enum SSHKeyType: Equatable, Sendable {
    case rsa, dsa, ecdsa, securityKey, certificate, unknown

    init(name: String) {
        if name.hasSuffix("-cert-v01@openssh.com") {
            self = .certificate
        } else if name.hasPrefix("sk-") {
            self = .securityKey
        } else if name.hasPrefix("ecdsa-") {
            self = .ecdsa
        } else {
            self = ["ssh-rsa": .rsa, "ssh-dss": .dsa][name] ?? .unknown
        }
    }
}

extension SSHKeyFault {
    /// Completes "the key …".
    var description: String {
        let onlyEd25519 = "and only an Ed25519 key can both sign a vault and open it"
        return switch self {
        case .otherType(.rsa): "is an RSA key, \(onlyEd25519)"
        case .otherType(.dsa): "is a DSA key, \(onlyEd25519)"
        case .otherType(.ecdsa): "is an ECDSA key, \(onlyEd25519)"
        case .otherType(.unknown): "is an SSH key of an unknown type, \(onlyEd25519)"
        case .otherType(.securityKey): "lives in a security key, which signs but cannot decrypt"
        case .otherType(.certificate): "is an SSH certificate, where the Ed25519 key itself is needed"
        case .otherFormat: "is not in OpenSSH's own format"
        case .damaged: "is an SSH key that is mistyped or cut short"
        case .severalKeys(let count): "is a list of \(count) Ed25519 keys, and a member has one"
        case .strayLine(let number): "has something other than an SSH key at the start of line \(number)"
        }
    }
}
