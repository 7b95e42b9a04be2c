import VaultSystem

// `vault run --sandbox` starts this. It is a program of its own because loading libcurl would slow every command.
CurrentProcess.hideMemory()
do {
    try Broker().serve()
} catch {
    try? File.standardError.write(Array("vault-broker: \(error). Only `vault run --sandbox` starts it.\n".utf8))
}
CurrentProcess.exit(1)
