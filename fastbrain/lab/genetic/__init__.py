"""One genetic algorithm and three tasks, after Cesar-Cardoso/Neural-Network-Testing."""
