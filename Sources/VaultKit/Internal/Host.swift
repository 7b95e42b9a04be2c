import Synchronization
import VaultCrypto
import VaultEngine

/// The program, where the engine expects a person.
final class Host: Interaction {
    private let callback: (@Sendable (String, Bool) -> String?)?
    /// Kept for later, since a notice can come while the file is locked.
    private let warnings = Mutex<[String]>([])

    init(passphrase: (@Sendable (String, Bool) -> String?)?) { callback = passphrase }

    /// A wrong answer is an error at once: a callback would give the same one again.
    func passphrase(for purpose: PassphrasePurpose, attempt: Int) -> Passphrase? {
        guard attempt == 1 else { return nil }
        let answer: String? =
            switch purpose {
            case .protected(let name): callback?(name.text, false)
            case .newProtected(let name): callback?(name.text, true)
            default: nil
            }
        return answer.map { Passphrase(SecretBytes(copying: $0)) }
    }

    func notice(_ notice: Notice) {
        switch notice {
        case .olderRevision(let found, let seen):
            warn("the vault is an older copy: its revision is \(found), and this machine has seen \(seen)")
        case .behindRevocation: warn("the vault is a copy from before a member lost access, until the next write")
        case .caughtUpOnMembers(let gaining) where !gaining.isEmpty:
            warn(
                "as in another copy seen here, this write also lets in "
                    + gaining.map { "'\($0.name)'" }.joined(separator: ", "))
        case .revocationNotRemembered: warn("local state cannot be written, so a member's removal is not remembered")
        // The library refuses such a write, erases nothing unasked and makes no key.
        case .hiddenByLocal, .erasedHistory, .madeKeyFile, .caughtUpOnMembers: break
        }
    }

    func warn(_ message: String) { warnings.withLock { $0.append(message) } }

    func takeWarnings() -> [String] { warnings.withLock { exchange(&$0, with: []) } }
}

extension SecretBytes {
    convenience init(copying text: String) {
        var text = text
        self.init(count: text.utf8.count) { buffer in
            text.withUTF8 { buffer.copyMemory(from: UnsafeRawBufferPointer($0)) }
        }
    }
}
