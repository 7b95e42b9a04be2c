import VaultSystem
import VaultText

/// macOS gets a refusal, not half a sandbox: a broker without walls is no boundary.
package enum Confinement {
    package static let insideCommand = "sandbox-init"

    package static func ownPrograms() throws -> [String] { throw SandboxError.notOnThisSystem }

    package static func run(
        _ command: [Bytes], with provisions: Provisions, within walls: Walls, log: String?, variables: Variables
    ) throws -> ChildProcess.Ending { throw SandboxError.notOnThisSystem }

    package static func becomeFirstProcess() throws -> SystemError { throw SandboxError.notOnThisSystem }
}
