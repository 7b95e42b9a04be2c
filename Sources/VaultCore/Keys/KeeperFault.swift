/// Why the program that keeps or opens a key did not do so.
package struct KeeperFault: Error, Equatable, Sendable, CustomStringConvertible {
    package enum Keeper: Equatable, Sendable { case keyring, age, sshAdd }

    package enum Cause: Equatable, Sendable {
        case notInstalled(program: String)
        /// It has said why on standard error.
        case failed
        case notFound
        case otherKey
    }

    package let keeper: Keeper
    package let cause: Cause

    package init(_ keeper: Keeper, _ cause: Cause) {
        self.keeper = keeper
        self.cause = cause
    }

    package var description: String {
        let name =
            switch keeper {
            case .keyring: "the keyring"
            case .age: "age"
            case .sshAdd: "ssh-add"
            }
        return switch cause {
        case .notInstalled(let program): "the key needs \(program), which is not installed"
        case .failed: "\(name) failed"
        case .notFound: "\(name) does not have the key, is locked, or cannot be reached"
        case .otherKey: "\(name) gave back something other than the key"
        }
    }
}
