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
        warn(notice.description)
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
