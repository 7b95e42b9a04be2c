import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// How long the agent keeps a key. Time spent suspended counts.
package enum UnlockPeriod: Equatable, Sendable {
    case idle(seconds: Int)
    case fixed(seconds: Int)
    case untilLock

    package static let standard = UnlockPeriod.idle(seconds: 15 * 60)
    package static let longestSeconds = Int(UInt32.max)

    package var seconds: Int? {
        switch self {
        case .idle(let seconds), .fixed(let seconds): seconds
        case .untilLock: nil
        }
    }
}

/// A vault whose key the agent holds.
package struct UnlockedVault: Equatable, Sendable {
    package let id: Bytes32
    package let path: String
    /// In a report, the seconds are those that are left.
    package let lifetime: UnlockPeriod

    package init(id: Bytes32, path: String, lifetime: UnlockPeriod) {
        self.id = id
        self.path = path
        self.lifetime = lifetime
    }
}

/// A request or a reply: a version byte, a kind byte, the seed if there is one, then the other fields.
package enum AgentMessage: Sendable {
    case hold(Identity, UnlockedVault)
    /// With a public key, only that key will do, whichever vault it was unlocked for.
    case find(vault: Bytes32, PublicKey?)
    /// As `find`, but it does not count as use.
    case peek(vault: Bytes32)
    case describe(index: Int)
    /// The two bytes of this one are the same in every version, so any release can stop any agent.
    case stop

    case done
    case key(Identity)
    case description(UnlockedVault, process: Int)

    /// Room for a path of the greatest length.
    static let largest = 4352
    private static let version: UInt8 = 1

    /// An agent that lacks a code hangs up on it, and `unlock` then starts a new one.
    private enum Code: UInt8 {
        case stop, hold, find, describe, done, key, description, holdSSH, sshKey, peek

        var hasSeed: Bool { self == .hold || self == .key || self == .holdSSH || self == .sshKey }
    }

    /// Pure. The seed goes only to locked memory.
    package init(parsing bytes: UnsafeRawBufferPointer) throws(AgentError) {
        guard bytes.count >= 2, bytes.count <= Self.largest else { throw .malformed }
        guard bytes[0] == (bytes[1] == Code.stop.rawValue ? 0 : Self.version) else { throw .otherVersion }
        guard let code = Code(rawValue: bytes[1]) else { throw .malformed }
        let start = code.hasSeed ? 2 + KeyPair.seedSize : 2
        guard bytes.count >= start else { throw .malformed }
        let seed = UnsafeRawBufferPointer(rebasing: bytes[2..<start])
        do {
            self = try ByteReader.reading(Bytes(bytes[start...]), .header) { reader in
                let message = try Self.read(code, seed: seed, from: &reader)
                try reader.require(reader.isAtEnd)
                return message
            }
        } catch { throw .malformed }
    }

    private static func read(
        _ code: Code, seed: UnsafeRawBufferPointer, from reader: inout ByteReader
    ) throws -> AgentMessage {
        switch code {
        case .stop: return .stop
        case .done: return .done
        case .hold: return .hold(try reader.identity(.seed(SecretBytes(copying: seed))), try reader.unlockedVault())
        case .holdSSH: return .hold(try reader.identity(.ssh(SecretBytes(copying: seed))), try reader.unlockedVault())
        case .key: return .key(try reader.identity(.seed(SecretBytes(copying: seed))))
        case .sshKey: return .key(try reader.identity(.ssh(SecretBytes(copying: seed))))
        case .peek: return .peek(vault: try reader.bytes32())
        case .describe: return .describe(index: try reader.u32())
        case .description:
            let process = try reader.u32()
            return .description(try reader.unlockedVault(), process: process)
        case .find:
            let id = try reader.bytes32()
            guard try reader.flag() else { return .find(vault: id, nil) }
            return .find(vault: id, PublicKey(encryption: try reader.bytes32(), signing: try reader.bytes32()))
        }
    }

    package var encoded: SecretBytes {
        var fields = Bytes()
        var seed: SecretBytes?
        let code: Code
        switch self {
        case .stop: code = .stop
        case .done: code = .done
        case .hold(let identity, let vault):
            code = identity.key.stored.isSSH ? .holdSSH : .hold
            seed = identity.key.stored.secret
            fields = identity.terms + vault.encoded
        case .key(let identity):
            code = identity.key.stored.isSSH ? .sshKey : .key
            seed = identity.key.stored.secret
            fields = identity.terms
        case .find(let id, let key):
            code = .find
            fields = id.bytes + (key.map { [1] + $0.bytes } ?? [0])
        case .peek(let id):
            code = .peek
            fields = id.bytes
        case .describe(let index):
            code = .describe
            fields.append(u32: index)
        case .description(let vault, let process):
            code = .description
            fields.append(u32: process)
            fields += vault.encoded
        }
        let start = 2 + (seed?.count ?? 0)
        return SecretBytes(count: start + fields.count) { buffer in
            buffer[0] = code == .stop ? 0 : Self.version
            buffer[1] = code.rawValue
            seed?.lend { UnsafeMutableRawBufferPointer(rebasing: buffer[2...]).copyMemory(from: $0) }
            UnsafeMutableRawBufferPointer(rebasing: buffer[start...]).copyBytes(from: fields)
        }
    }
}

extension Identity {
    /// What the key says about trust, so that the agent neither adds to it nor loses any.
    fileprivate var terms: Bytes { [isBoundToVault ? 1 : 0] + (pin.map { [1] + $0.bytes } ?? [0]) }
}

extension UnlockedVault {
    fileprivate var encoded: Bytes {
        var bytes = id.bytes
        bytes.append(flag: lifetime != .untilLock)
        if let seconds = lifetime.seconds {
            bytes.append(flag: lifetime == .idle(seconds: seconds))
            bytes.append(u32: min(max(seconds, 0), UnlockPeriod.longestSeconds))
        }
        return bytes + path.utf8
    }
}

extension ByteReader {
    fileprivate mutating func identity(_ stored: StoredKey) throws -> Identity {
        let isBound = try flag()
        let pin = try flag() ? try bytes32() : nil
        return Identity(key: stored.key, pin: pin, isBoundToVault: isBound)
    }

    fileprivate mutating func unlockedVault() throws -> UnlockedVault {
        let id = try bytes32()
        var lifetime = UnlockPeriod.untilLock
        if try flag() { lifetime = try flag() ? .idle(seconds: try u32()) : .fixed(seconds: try u32()) }
        let path = String(ifUTF8: try rest())
        try require(path != nil)
        return UnlockedVault(id: id, path: path ?? "", lifetime: lifetime)
    }
}

extension LocalSocket {
    func send(_ message: AgentMessage) throws(AgentError) {
        do { try message.encoded.lend { bytes throws(SystemError) in try send(bytes) } } catch {
            throw AgentError(error)
        }
    }

    /// Nil where the other end has gone.
    func receiveMessage(limit: Int = AgentMessage.largest) throws(AgentError) -> AgentMessage? {
        var result: Result<Int, SystemError> = .success(0)
        let buffer = SecretBytes(count: limit) { buffer in
            result = Result { () throws(SystemError) in try receive(into: buffer) }
        }
        switch result {
        case .failure(let error) where !error.isDisconnected: throw AgentError(error)
        case .failure, .success(0): return nil
        case .success(let count):
            return try buffer.lend { bytes throws(AgentError) in
                try AgentMessage(parsing: UnsafeRawBufferPointer(rebasing: bytes[..<count]))
            }
        }
    }
}
