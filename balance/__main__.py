from balance.cli import main

main(prog_name="balance")
