import VaultCrypto
import VaultSystem
import VaultText

/// Files and pipes whose content stays in locked memory.
extension File {
    /// Room for the largest RSA key, so that it is refused by name, and for an age file with several recipients.
    static let largestKeyText = 1 << 15

    func readSecret(atMost size: Int) throws -> SecretBytes {
        var result: Result<Int, any Error> = .success(0)
        let buffer = SecretBytes(count: size) { buffer in result = Result { try fill(buffer) } }
        return buffer.slice(0..<(try result.get()))
    }

    /// Nil if it reaches `limit`.
    func readSecret(below limit: Int) throws -> SecretBytes? {
        // A usual key fits the kind of locked memory that costs no system call.
        let start = try readSecret(atMost: SecretBytes.largestCheapSize)
        guard start.count == SecretBytes.largestCheapSize else { return start }
        let rest = try readSecret(atMost: limit - start.count)
        return start.count + rest.count < limit ? start.followed(by: rest) : nil
    }

    static func secretInput(_ secret: SecretBytes) throws -> File {
        var copy = secret.lend { Bytes($0) }
        defer { copy.wipe() }
        return try secretInput(copy)
    }
}

extension ChildProcess {
    /// What `command` prints. Nil where it fails or prints more than a key.
    static func secretOutput(of command: [String], variables: Variables, input: SecretBytes) throws -> SecretBytes? {
        let (child, output) = try piped(command, variables: variables, files: [0: .secretInput(input)])
        guard let text = try? output.readSecret(below: File.largestKeyText) else {
            child.stop()
            return nil
        }
        // Where SIGCHLD is ignored there is no status to collect, and the key's checksum has to do.
        return (try? child.wait()) ?? .exited(0) == .exited(0) ? text : nil
    }
}
