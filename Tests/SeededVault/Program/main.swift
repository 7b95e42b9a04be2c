import VaultCLI

// The real commands, linked with CSeeded. Only the model test of git runs this.
Program.main()
